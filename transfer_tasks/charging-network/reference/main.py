# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
import sys

from depot.desk import Desk

from plumbing import data_dir, serve_lines

if sys.argv[1:] != ["run"]:
    raise SystemExit("say: main.py run")
serve_lines(Desk(data_dir()).reply_to)
