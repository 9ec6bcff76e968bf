name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  all-checks:
    runs-on: ubuntu-24.04
    # Warnings are denied, so pin the toolchain to keep new lints from breaking the build.
    env:
      RUSTUP_TOOLCHAIN: 1.95.0
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt --no-self-update
      - run: .ci/run

  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, rust: stable }
          - { os: macos-latest, rust: stable }
          - { os: ubuntu-24.04, rust: "1.89" }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install ${{ matrix.rust }} --profile minimal --no-self-update
      - run: cargo +${{ matrix.rust }} test --locked
      - name: Run the tests that need real Windows
        if: runner.os == 'Windows'
        run: cargo +${{ matrix.rust }} test --locked --test command -- --ignored
