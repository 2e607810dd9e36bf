import json
import sys

from mirror.cli import dispatch
from mirror.events import Stop

if __name__ == "__main__":
    try:
        print(json.dumps(dispatch(sys.argv[1:])))
    except Stop as stop:
        print(stop, file=sys.stderr)
        sys.exit(stop.exit_code)
