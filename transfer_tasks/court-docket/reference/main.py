# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
import sys
from pathlib import Path

# Each program imports only its own part, since two of them are started very often.
match sys.argv[1:]:
    case ["office"]:
        from registry.routes import open_doors

        open_doors()
    case ["mirror"]:
        from registry.mirror import run_mirror

        sys.exit(run_mirror())
    case ["bridge", folder]:
        from registry.bridge import run_bridge

        sys.exit(run_bridge(Path(folder)))
    case _:
        sys.exit("usage: main.py office | mirror | bridge FOLDER")
