# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""`box [SIDE]` runs a signal box, `split WEST EAST SIGNAL...` divides one, and `restore` revives one."""

import os
import sys
from pathlib import Path
from typing import NoReturn

from signalbox.desk import Desk
from signalbox.division import divide
from signalbox.panel import Panel
from signalbox.plan import Plan
from signalbox.records import Refused
from signalbox.restoration import restore
from signalbox.tenure import Tenure, newest_record

from plumbing import data_dir, serve_lines


def run_box(plan: Plan, side: str | None) -> NoReturn:
    folder = data_dir()
    if side is not None:
        record = newest_record(folder)
        if record is None or record["half"] is None or record["half"]["side"] != side:
            sys.exit(f"{folder} is not the {side} half of a split")
    keys = os.environ.get("PANEL_DIR")
    tenure = Tenure(folder, os.environ.get("COPY", "main"))
    serve_lines(Desk(plan, tenure, Panel(Path(keys)) if keys else None).answer)


def main(words: list[str]) -> int:
    plan = Plan.read(Path(os.environ["PLAN_FILE"]))
    match words:
        case ["box"]:
            run_box(plan, None)
        case ["box", ("west" | "east") as side]:
            run_box(plan, side)
        case ["split", west, east, *signals]:
            divide(plan, data_dir(), Path(west), Path(east), signals)
            return 0
        case ["restore"]:
            restore(plan, data_dir())
            return 0
    print(__doc__, file=sys.stderr)
    return 2


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except Refused as refusal:
        print(refusal.word)
        sys.exit(1)
