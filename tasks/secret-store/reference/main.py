import json
import os
import sys

from strongroom.desk import respond
from strongroom.keeper import as_path


def fetch(name: str) -> int:
    request = {"op": "get", "token": os.environ.get("KEEPER_AUTH", ""), "path": as_path(name)}
    reply = respond(json.dumps(request).encode())
    sys.stdout.buffer.write(reply.get("value", "").encode(errors="replace"))
    return 3 if "refused" in reply else 0


if __name__ == "__main__":
    if len(sys.argv) == 3 and sys.argv[1] == "fetch":
        sys.exit(fetch(sys.argv[2]))
    for text in filter(bytes.strip, sys.stdin.buffer):
        print(json.dumps(respond(text)), flush=True)
