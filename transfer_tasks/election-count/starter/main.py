"""The election tool: python3 main.py COMMAND ..."""

import json
import sys

if __name__ == "__main__":
    print(json.dumps({"error": "nothing is counted yet"}))
    sys.exit(1)
