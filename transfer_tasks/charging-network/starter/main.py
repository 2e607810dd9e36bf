import json
import sys

from plumbing import serve_lines

if sys.argv[1:] != ["run"]:
    raise SystemExit("say: main.py run")
serve_lines(lambda line: json.dumps({"error": "unbuilt"}))
