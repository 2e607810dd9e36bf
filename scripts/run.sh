#!/usr/bin/env bash
# Sets up, and runs the main job. Arguments go to `engram run`.
set -euo pipefail
started_in=$PWD
cd "$(dirname "$0")/.."
. scripts/set-up.sh
# Engram itself says what it cannot do without one of them.
install_basics || echo "Going on without." >&2
install_engram .
cd "$started_in"
exec engram run "$@"
