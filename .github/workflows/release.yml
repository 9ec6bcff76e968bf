name: Release

on:
  push:
    tags: ["v*"]
  # A manual run is a dry run: it builds the archives and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: macos-latest, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: .ci/archive ${{ matrix.target }}
        shell: bash
      # An ARM Mac runs the Intel binary only if it has Rosetta.
      - name: Convert a game with the archive's binary
        shell: bash
        run: |
          if [ "$TARGET" = x86_64-apple-darwin ] && ! arch -x86_64 /usr/bin/true; then
            echo "::warning::This runner cannot start the binary for $TARGET"
          else
            .ci/try-archive "$TARGET"
          fi
        env:
          TARGET: ${{ matrix.target }}
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: target/archives/*
          if-no-files-found: error

  publish:
    needs: [test, archive]
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Check that the tag is the version that was built
        run: test -e "ngf2sgf-${GITHUB_REF_NAME#v}-x86_64-pc-windows-msvc.zip"
      # With file arguments, gh uploads before it publishes, which an immutable release requires.
      - name: Publish the archives
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ngf2sgf-*
