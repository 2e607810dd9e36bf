#!/usr/bin/env bash
# Sets up, and runs the quick tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/set-up.sh
install_basics
install_engram '.[dev]'
exec pytest --quiet --numprocesses auto --maxprocesses 8 --dist worksteal "$@"
