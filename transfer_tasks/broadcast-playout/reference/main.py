# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""The desk, the log collector and the bridge to LOGBOOK: three programs over one data folder."""

import json
import sys

from playout.fields import Json, Refusal


def run_once(command: str, argument: str) -> Json:
    if command == "ingest":
        from playout.ingest import ingest

        return ingest(argument)
    from playout.bridge import bridge

    return bridge(argument)


def main(words: list[str]) -> int:
    if words == ["desk"]:
        from playout.desk import attend

        attend(sys.stdin.buffer)
        return 0
    if len(words) != 2 or words[0] not in ("ingest", "bridge"):
        print("usage: main.py desk | ingest FILE | bridge DAY", file=sys.stderr)
        return 2
    try:
        print(json.dumps({"ok": True, **run_once(*words)}))
    except Refusal as refusal:
        print(json.dumps(refusal.answer))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
