# shellcheck shell=bash
# Shared by the scripts that install what they need.

install_packages() {
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
}

# need COMMAND PACKAGE...: installs the Debian packages unless the command is on the PATH.
need() {
    command -v "$1" >/dev/null || install_packages "${@:2}"
}

# Installs Python packages under target/venv.
need_python() {
    python3 -c 'import ensurepip' || install_packages python3 python3-venv
    [ -x target/venv/bin/pip ] || python3 -m venv target/venv
    target/venv/bin/pip install --quiet "$@"
}

need_rust_target() {
    rustup target list --installed | grep -x "$1" >/dev/null || rustup target add "$1"
}
