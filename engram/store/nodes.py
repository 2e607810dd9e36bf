"""The nodes that a run last knew of."""

from typing import Literal

from pydantic import TypeAdapter

from engram.events import Record
from engram.files import write_atomically
from engram.store.run import Run


class Node(Record):
    name: str
    cores: int
    state: Literal["starting", "working", "left out", "gone"]
    problem: str | None = None


def save_nodes(run: Run, nodes: list[Node]) -> None:
    write_atomically(run.path / "nodes.json", TypeAdapter(list[Node]).dump_json(nodes, indent=2))


def load_nodes(run: Run) -> list[Node]:
    path = run.path / "nodes.json"
    return TypeAdapter(list[Node]).validate_json(path.read_bytes()) if path.exists() else []
