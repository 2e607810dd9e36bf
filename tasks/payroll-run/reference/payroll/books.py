"""What we knew after some entry: the facts of the entries so far, laid over each other."""

from datetime import UTC, datetime
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from payroll.vocabulary import Refused

Fact = list[Any]  # its kind, and then its particulars
Run = dict[str, Any]


class Shift(NamedTuple):
    start: int
    id: str
    end: int
    worker: str
    department: str

    def shown(self) -> dict[str, str]:
        start, end = (
            f"{datetime.fromtimestamp(60 * m, UTC):%Y-%m-%dT%H:%MZ}" for m in (self.start, self.end)
        )
        return self._asdict() | {"start": start, "end": end}


class Worker:
    def __init__(self, zone: str) -> None:
        self.zone = ZoneInfo(zone)
        self.rates: dict[str, int] = {}
        self.shifts: dict[str, Shift] = {}
        self.accounts = {"main": 1}

    def local(self, moment: int) -> datetime:
        return datetime.fromtimestamp(60 * moment, self.zone)

    def readings(self, time: datetime) -> tuple[int, int]:
        """With the offsets from before and after any change of the clocks. They descend if it was skipped."""
        before, after = (time.replace(tzinfo=time.tzinfo or self.zone, fold=fold) for fold in (0, 1))
        return int(before.timestamp()) // 60, int(after.timestamp()) // 60

    def rate_on(self, day: str) -> int:
        return self.rates.get(max((since for since in self.rates if since <= day), default=""), 0)

    def vet(self, shift: Shift) -> None:
        if not 0 < shift.end - shift.start <= 24 * 60:
            raise Refused("bad_length")
        if not self.rate_on(str(self.local(shift.start).date())):
            raise Refused("no_rate")
        if any(
            s.start < shift.end and shift.start < s.end and s.id != shift.id for s in self.shifts.values()
        ):
            raise Refused("overlap")


class Books:
    def __init__(self) -> None:
        self.entry = 0
        self.workers: dict[str, Worker] = {}
        self.versions: dict[str, list[tuple[int, Shift | None]]] = {}
        self.holidays: set[str] = set()
        self.levies: dict[str, tuple[int, int]] = {}
        self.runs: dict[str, Run] = {}

    def worker(self, name: str) -> Worker:
        if name not in self.workers:
            raise Refused("unknown_worker")
        return self.workers[name]

    def standing(self, id: str) -> Shift | None:
        return self.versions[id][-1][1] if id in self.versions else None

    def post(self, facts: list[Fact]) -> None:
        self.entry += 1
        for fact in facts:
            match fact:
                case ["hire", name, zone]:
                    self.workers[name] = Worker(zone)
                case ["rate", name, since, cents]:
                    self.workers[name].rates[since] = cents
                case ["shift", id, fields]:
                    self._revise(id, Shift(*fields) if fields else None)
                case ["holiday", day]:
                    self.holidays.add(day)
                case ["levy", year, percent, ceiling]:
                    self.levies[year] = percent, ceiling
                case ["accounts", name, shares]:
                    self.workers[name].accounts = dict(shares)
                case ["run", run]:
                    self.runs[run["week"]] = run

    def _revise(self, id: str, shift: Shift | None) -> None:
        if old := self.standing(id):
            del self.workers[old.worker].shifts[id]
        if shift:
            self.workers[shift.worker].shifts[id] = shift
        self.versions.setdefault(id, []).append((self.entry, shift))
