# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
import sys

from quota.registry import report
from quota.store import Store
from quota.web import Office

from plumbing import serve_http

if __name__ == "__main__":
    match sys.argv[1:]:
        case ["serve"]:
            serve_http(Office(Store(), head=True))
        case ["port"]:
            serve_http(Office(Store(), head=False))
        case ["report"]:
            sys.exit(0 if report(Store()) else 3)
        case _:
            sys.exit("usage: main.py serve | port | report")
