"""A small evolving harness for `engram evaluate --evolve`. It calls no model.

It looks for shell commands that failed, and keeps one skill that lists the errors which cost the most steps.
To make it yours, replace `write_skill` with a call to your own model. docs/banks.md describes the variables.
"""

import json
import os
import re
from collections import Counter
from pathlib import Path

MOST_ERRORS = 10

HEAD = """\
---
name: common-errors
description: Errors that cost steps in earlier projects. Read before you run a program or its checks.
---

Earlier projects in this environment met these errors, the most frequent first.

"""


def errors_in(trajectories: Path) -> Counter[str]:
    errors: Counter[str] = Counter()
    for path in sorted(trajectories.glob("*/trajectory.json")):
        for moment in json.loads(path.read_text())["moments"]:
            lines = re.findall(r"^.*(?:error|not found|no module).*$", moment["text"], re.I | re.M)
            if moment["failed"] and lines:
                errors[re.sub(r"\d+", "N", lines[-1].strip())[:120]] += 1
    return errors


def write_skill(errors: Counter[str], bank: Path) -> None:
    entries = [f"- {error} (seen {count} times)\n" for error, count in errors.most_common(MOST_ERRORS)]
    (bank / "common-errors").mkdir(exist_ok=True)
    (bank / "common-errors" / "SKILL.md").write_text(HEAD + ("".join(entries) or "None so far.\n"))


if __name__ == "__main__":
    found = errors_in(Path(os.environ["ENGRAM_TRAJECTORIES"]))
    write_skill(found, Path(os.environ["ENGRAM_NEXT_BANK"]))
    Path(os.environ["ENGRAM_COST_FILE"]).write_text("0")
    print(f"Batch {os.environ['ENGRAM_BATCH']}: {len(found)} kinds of error so far.")
