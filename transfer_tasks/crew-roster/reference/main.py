# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""Each command imports only its own half of the program: a sync is started very often."""

import json
import sys

from crewing.store import Store

from plumbing import data_dir, serve_http


def serve() -> int:
    from crewing.api import build_service

    serve_http(build_service(Store(data_dir())))


def sync() -> int:
    from crewing.boardfile import DamagedBoard
    from crewing.wallboard import synchronise

    try:
        print(json.dumps(synchronise(Store(data_dir()), data_dir() / "board")))
    except DamagedBoard as damage:
        print(f"the board is damaged: {damage}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    command = {"serve": serve, "sync": sync}.get(" ".join(sys.argv[1:]))
    sys.exit(command() if command else "say serve or sync")
