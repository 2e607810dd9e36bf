# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
import sys

from quota.store import Store

from plumbing import serve_http

if __name__ == "__main__":
    match sys.argv[1:]:
        case ["serve" | "port" as role]:
            from quota.web import Office

            serve_http(Office(Store(), head=role == "serve"))
        case ["report"]:
            from quota.registry import report

            sys.exit(0 if report(Store()) else 3)
        case _:
            sys.exit("usage: main.py serve | port | report")
