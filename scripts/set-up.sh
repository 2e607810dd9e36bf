# Sourced by the other scripts, from the checkout's root. It installs only what is missing.

install_programs() {  # PROGRAM:PACKAGE...
    local packages=() pair
    for pair in "$@"; do
        command -v "${pair%%:*}" >/dev/null || packages+=("${pair#*:}")
    done
    [ ${#packages[@]} -gt 0 ] || return 0
    local as_root=()
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    echo "Installing ${packages[*]}." >&2
    if command -v apt-get >/dev/null; then
        "${as_root[@]}" apt-get update -qq &&
            "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${packages[@]}" >/dev/null
    elif command -v dnf >/dev/null; then
        "${as_root[@]}" dnf install -y -q "${packages[@]}"
    else
        false
    fi || { echo "Could not install ${packages[*]}. Use your package manager." >&2; return 1; }
}

install_basics() {
    install_programs git:git bwrap:bubblewrap &&
        { [ -e /usr/share/zoneinfo/UTC ] || install_programs zoneinfo:tzdata; }  # for the tasks on time
}

install_engram() {  # as pip names it: . or .[dev]; then the Python to use, if not python3
    local stamp python=${2:-python3}
    stamp=".venv/installed-$( (echo "$1"; cat pyproject.toml) | cksum | cut -d' ' -f1)"
    if [ ! -e "$stamp" ]; then
        if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
            echo "Engram needs Python 3.11 or later as $python." >&2
            return 1
        fi
        "$python" -c 'import ensurepip' 2>/dev/null || install_programs ensurepip:python3-venv
        echo "Installing Engram into .venv." >&2
        "$python" -m venv .venv
        .venv/bin/pip install --quiet --disable-pip-version-check --editable "$1"
        touch "$stamp"
    fi
    export PATH="$PWD/.venv/bin:$PATH"
}
