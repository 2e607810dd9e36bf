#!/usr/bin/env bash
# On the head:        node.sh head ITS_ADDRESS
# On each other node: node.sh worker HEAD_ADDRESS
# Every node needs the same RAY_AUTH_TOKEN: make one with `openssl rand -hex 32`.
set -euo pipefail
: "${RAY_AUTH_TOKEN:?Set it to the same secret on every node}"
export RAY_AUTH_MODE=token RAY_USAGE_STATS_ENABLED=0
export RAY_worker_niceness=0            # or agents are timed at a lower priority
export RAY_memory_monitor_refresh_ms=0  # the sandboxes have their own limits

case "${1:-}" in
    head) exec ray start --block --head --node-ip-address="$2" --port=6379 --include-dashboard=false ;;
    worker) exec ray start --block --address="$2:6379" ;;
    *) echo "Usage: $0 head|worker HEAD_ADDRESS" >&2; exit 2 ;;
esac
