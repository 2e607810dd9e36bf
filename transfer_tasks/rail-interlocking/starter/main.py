import json
import sys

from plumbing import serve_lines

if __name__ == "__main__":
    if sys.argv[1:2] != ["box"]:
        sys.exit("expected: main.py box")
    serve_lines(lambda line: json.dumps({"ok": False, "error": "unbuilt"}))
