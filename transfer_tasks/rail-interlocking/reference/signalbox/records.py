# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""All that a box remembers. It is one JSON document, replaced whole at each change."""

from datetime import timedelta
from typing import Any, Literal, TypedDict

Phase = Literal["asking", "waiting", "offered", "cancelling", "running"]
LIVE: tuple[Phase, ...] = ("offered", "cancelling", "running")
RUN_DOWN = timedelta(seconds=90)
NOBODYS = (-1, "")  # the custody of a section, while a box does not know it

# For one device: the highest number under which it was told each thing. Lower ones die no later.
Told = dict[str, int]


class Refused(Exception):
    def __init__(self, word: str, **details: Any) -> None:
        super().__init__(word)
        self.word = word
        self.details = details


class Holding(TypedDict):
    phase: Phase
    ticket: int  # rises with each route that is set, also across the link
    released: int  # how many sections have been given up
    reached: int  # the index of the furthest section that the train was read in
    stopped_at: str | None  # since when the signal has been sure at stop
    aim: dict[str, str]  # the point movements that were chosen for it and are not done yet


class Suspect(TypedDict):
    barred: bool  # no further train can enter it
    stopped_at: str | None
    released: int


class Bulletin(TypedDict):
    """All that one box has to say to the other, so that the newest replaces every earlier one."""

    life: int
    knows: int
    stamp: int
    asking: list[tuple[int, list[str]]]  # a ticket, and common sections
    locked: list[str]
    custody: dict[str, tuple[int, str]]  # by section: how often it changed hands, and to whom
    told: dict[str, Told]


class Half(TypedDict):
    side: str
    signals: list[str]
    lines: list[str]
    custody: dict[str, tuple[int, str]]
    life: int  # rises with each restore
    knows: int  # the latest life of the other box that was heard of
    said: str  # the latest bulletin, as it was sent
    stamp: int
    heard: Bulletin | None


class Record(TypedDict):
    copy: str
    until: str
    tickets: int
    routes: dict[str, Holding]
    told: dict[str, Told]
    suspects: dict[str, Suspect]
    unfenced: list[str]  # devices whose forgotten orders are not in `told` yet
    trains: dict[str, str]
    closed: list[str]
    replies: dict[str, str]  # for the panel: the drafted file, and the name that it is to get
    half: Half | None
    divided: list[str] | None  # the arguments of the split that ended this box


def blank_record() -> Record:
    return Record(
        copy="",
        until="",
        tickets=0,
        routes={},
        told={},
        suspects={},
        unfenced=[],
        trains={},
        closed=[],
        replies={},
        half=None,
        divided=None,
    )
