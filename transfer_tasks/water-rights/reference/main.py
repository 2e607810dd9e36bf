# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""The water commissioner's three programs, which share one book."""

import json
import sys


def main(words: list[str]) -> int:
    if words == ["serve"]:
        from watermaster.office import open_office

        open_office()
    if words == ["collect"]:
        from watermaster.collector import collect

        print(json.dumps(collect()))
        return 0
    if words == ["mirror"]:
        from watermaster.mirror import mirror

        outcome = mirror()
        print(json.dumps(outcome))
        return int("error" in outcome)
    print("usage: main.py serve | collect | mirror", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
