# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""What each request carries."""

from typing import Annotated, Any, TypedDict

from examhall.refusals import Invalid

BLANK = "-"
CHOICES = "ABCDEFGH" + BLANK
GROUPS = "local", "bursary", "care", "sport"
UPLOAD_LIMIT = 500

Name = Annotated[str, r"[A-Za-z0-9_-]{1,32}"]
Secret = Annotated[str, r"[A-Za-z0-9_-]{8,128}"]
Choice = Annotated[str, r"[A-H-]"]
Instant = Annotated[int, range(10**13 + 1)]
Marks = dict[Choice, Annotated[int, range(-(10**6), 10**6 + 1)]]
Group = Annotated[str, "|".join(GROUPS)]
Places = Annotated[int, range(10**6 + 1)]
BATCH = range(1, 1001)


class Nothing(TypedDict):
    pass


class Question(TypedDict):
    id: Name
    marks: Marks


class NewExam(TypedDict):
    id: Name
    budget: Annotated[int, range(1, 10**10 + 1)]
    questions: Annotated[list[Question], range(1, 201)]


class NewSitting(TypedDict):
    id: Name
    exam: Name
    room: Name
    start: Instant | None


class NewSittings(TypedDict):
    sittings: Annotated[list[NewSitting], BATCH]


class Answer(TypedDict):
    sitting: Name
    question: Name
    choice: Choice


class Answers(TypedDict):
    answers: Annotated[list[Answer], BATCH]


Pause = TypedDict(
    "Pause", {"id": Name, "room": Name | None, "sitting": Name | None, "from": Instant, "to": Instant}
)
Doubt = TypedDict("Doubt", {"id": Name, "beacon": Name, "from": Instant, "to": Instant})
Mixup = TypedDict("Mixup", {"id": Name, "sitting": Name, "really": Name, "from": Instant, "to": Instant})
BeaconSecret = TypedDict("BeaconSecret", {"secret": Secret, "from": Instant})


class Ban(TypedDict):
    id: Name
    sitting: Name


class Extension(Ban):
    amount: Annotated[int, range(-(10**10), 10**10 + 1)]


class Move(Ban):
    room: Name
    at: Instant


class Claim(Ban):
    group: Group


class NewToken(TypedDict):
    token: Secret


class Appointment(NewToken):
    id: Name
    rooms: Annotated[list[Name], range(1, 101)]
    until: Instant | None


class Dismissal(TypedDict):
    since: Instant | None


class NewSecret(TypedDict):
    secret: Secret


class Keyholder(NewSecret):
    id: Name


class NewDesk(Keyholder):
    since: Instant | None


class Stamp(TypedDict):
    beacon: Name
    at: Instant
    mac: Annotated[str, r"[0-9a-f]{64}"]


class Note(TypedDict):
    answer: Answer | None
    stamp: Stamp | None


class Event(Note):
    boot: Annotated[int, range(1, 10**6 + 1)]
    tick: Annotated[int, range(10**11 + 1)]


class Upload(TypedDict):
    events: Annotated[list[Event], range(1, UPLOAD_LIMIT + 1)]


class Drift(TypedDict):
    drift: Annotated[int, range(201)]


class Shown(TypedDict):
    receipt: dict[str, Any]


class Regrade(TypedDict):
    question: Name
    marks: Marks


class Import(TypedDict):
    zone: Annotated[str, r"[A-Za-z0-9_+/-]{1,64}"]


class CoursePlaces(TypedDict):
    id: Name
    places: Places
    reserved: dict[Group, Places] | None


class Courses(TypedDict):
    courses: Annotated[list[CoursePlaces], BATCH]


class Cap(TypedDict):
    cap: Places


class NewCollege(Cap):
    id: Name
    exam: Name
    courses: Annotated[list[Name], BATCH]


class Wish(TypedDict):
    sitting: Name
    courses: Annotated[list[Name], range(7)]


class Wishes(TypedDict):
    wishes: Annotated[list[Wish], BATCH]


Notes = Annotated[list[Note], range(1, 5001)]


def just_one(first: object, second: object) -> None:
    if (first is None) == (second is None):
        raise Invalid("exactly one of the two is needed")
