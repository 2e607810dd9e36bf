"""How a study starts the server inside a sandbox. People use `engram memory serve`."""

import sys
from pathlib import Path

from engram.memory.findings import Memory
from engram.memory.server import build_server

if __name__ == "__main__":
    database, repository, *flags = sys.argv[1:]
    build_server(
        Memory(Path(database)), Path(repository), unreviewed=True, offer_recall="--no-recall" not in flags
    ).run()
