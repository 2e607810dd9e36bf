# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
import sys

from plumbing import data_dir, serve_lines

match sys.argv[1:]:
    case ["run"]:
        from timing.office import Office

        serve_lines(Office(data_dir()).answer)
    case ["board", *group] if len(group) <= 1:
        from timing.board import refresh

        sys.exit(refresh(data_dir(), group[0] if group else None))
    case _:
        sys.exit("usage: main.py run | main.py board [GROUP]")
