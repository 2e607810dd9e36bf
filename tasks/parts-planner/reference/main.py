import json
import sys

from planner.commands import respond
from planner.daybook import Daybook

from plumbing import data_dir

if __name__ == "__main__":
    daybook = Daybook(data_dir() / "daybook.jsonl")
    if sys.argv[1:] != ["-"]:
        answer = respond(daybook, sys.argv[1:])
        print(json.dumps(answer))
        sys.exit("error" in answer)
    for words in filter(None, map(str.split, sys.stdin)):
        print(json.dumps(respond(daybook, words)), flush=True)
