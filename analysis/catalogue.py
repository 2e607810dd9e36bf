"""Writes docs/catalogue.md from the shipped tasks: python -m analysis.catalogue"""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from engram.tasks.capabilities import CAPABILITIES
from engram.tasks.catalogue import select
from engram.tasks.task import Task

PAGE = Path(__file__).resolve().parents[1] / "docs" / "catalogue.md"
OPENING = """# Catalogue

`python -m analysis.catalogue` makes this page from the tasks. They are model-written, and no expert has
validated them. Capabilities overlap between tasks, and solutions do not. [Tasks](tasks.md) has the standard.
"""


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in [header, ["---"] * len(header), *rows])


def task_table(tasks: Iterable[Task]) -> str:
    header = ["Domain", "Task", "Kind", "The program", "Capabilities"]
    header += ["Stages", "Requirements", "Hidden cases", "Reference lines"]
    return table(
        header,
        (
            [
                *(task.spec.domain, f"`{task.id}`", task.spec.kind, task.spec.summary),
                ", ".join(task.spec.capabilities),
                *(len(task.stages), len(task.requirements), len(task.hidden_cases)),
                sum(path.read_bytes().count(b"\n") for path in (task.path / "reference").rglob("*.py")),
            ]
            for task in sorted(tasks, key=lambda task: (task.spec.domain, task.id))
        ),
    )


def page() -> str:
    tasks = select("all")
    parts = [OPENING]
    for split in ("learning", "transfer"):
        if chosen := [task for task in tasks if task.split == split]:
            parts += [f"## {split.capitalize()} tasks ({len(chosen)})\n", task_table(chosen)]
    uses = Counter((capability, task.split) for task in tasks for capability in task.spec.capabilities)
    rows = (
        [name, text, uses[name, "learning"], uses[name, "transfer"]] for name, text in CAPABILITIES.items()
    )
    parts += [
        "## Capabilities\n",
        table(["Name", "The program must", "Learning tasks", "Transfer tasks"], rows),
    ]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page())
