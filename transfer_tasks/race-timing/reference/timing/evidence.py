# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""Reads and marks. Each is counted once for every source that holds it, and goes with the last."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from timing.clocks import TRUE_TIME, Clock
from timing.fields import Fields, require
from timing.store import Store

Read = tuple[str, int, int, int]  # mat, boot, tick, tag: a chip, or minus a bib
Mark = tuple[str, int, int, int]  # mat, boot, tick, instant
Sighting = tuple[int, int]  # tag, instant


@dataclass
class Delta:
    """What one write does to the evidence, net, so that what goes and comes back costs nothing."""

    reads: Counter[Read] = field(default_factory=Counter)
    marks: Counter[Mark] = field(default_factory=Counter)
    bans: Counter[Mark] = field(default_factory=Counter)

    def add(self, other: "Delta", sign: int = 1) -> None:
        for mine, theirs in ((self.reads, other.reads), (self.marks, other.marks), (self.bans, other.bans)):
            mine.update({item: sign * step for item, step in theirs.items()})


def read_from(form: Fields) -> Read:
    mat, chip = form["mat"], form["chip"]
    if form.get("at") is not None:
        require(form.get("boot") is None and form.get("tick") is None)
        return mat, TRUE_TIME, form["at"], chip
    return mat, form["boot"], form["tick"], chip


def marks_from(request: Fields) -> list[Mark]:
    forms = request["marks"]
    return [(form["mat"], form["boot"], form["tick"], form["at"]) for form in forms]


def stated_in(op: str, request: Fields) -> Delta:
    """The evidence that a write gives in so many words, if any."""
    match op:
        case "reads":
            return Delta(reads=Counter(map(read_from, request["reads"])))
        case "sync":
            return Delta(marks=Counter(marks_from(request)))
        case "ban":
            return Delta(bans=Counter(marks_from(request)))
    return Delta()


class Evidence:
    def __init__(self, store: Store) -> None:
        self._store = store

    def apply(self, delta: Delta) -> set[Sighting]:
        """Gives every sighting that came or went."""
        moved: list[tuple[int, int | None]] = []
        for (mat, boot), ticks in self._apply_marks(delta).items():
            moved += self._retime(mat, boot, ticks)
        moved += self._apply_reads(delta)
        return {(tag, at) for tag, at in moved if at is not None}

    def _apply_marks(self, delta: Delta) -> dict[tuple[str, int], list[int]]:
        changed = defaultdict(list)
        marks = {*delta.marks, *delta.bans}
        for mark in marks:
            self._store.run(
                "INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?)"
                " ON CONFLICT DO UPDATE SET copies = copies + ?5, bans = bans + ?6",
                *mark,
                delta.marks[mark],
                delta.bans[mark],
            )
        for mat, boot, tick in {mark[:3] for mark in marks}:
            if self._choose_anchor(mat, boot, tick):
                changed[mat, boot].append(tick)
        return changed

    def _choose_anchor(self, mat: str, boot: int, tick: int) -> bool:
        store, where = self._store, "WHERE mat = ? AND boot = ? AND tick = ?"
        usable = f"marks INDEXED BY usable_marks {where} AND copies > 0 AND bans = 0"
        at = store.value(f"SELECT at FROM {usable} ORDER BY at LIMIT 1", mat, boot, tick)
        if at == store.value(f"SELECT at FROM anchors {where}", mat, boot, tick):
            return False
        store.run(f"DELETE FROM anchors {where}", mat, boot, tick)
        if at is not None:
            store.run("INSERT INTO anchors VALUES (?, ?, ?, ?)", mat, boot, tick, at)
        return True

    def _retime(self, mat: str, boot: int, ticks: list[int]) -> Iterator[tuple[int, int | None]]:
        clock = Clock(self._store, mat, boot)
        sql = "SELECT tick, tag, at FROM reads WHERE mat = ? AND boot = ? AND tick BETWEEN ? AND ?"
        for span in clock.disturbed_by(ticks):
            for tick, tag, former in self._store.rows(sql, mat, boot, *span):
                at = clock.instant(tick)
                if at != former:
                    update = "UPDATE reads SET at = ? WHERE (mat, boot, tick, tag) = (?, ?, ?, ?)"
                    self._store.run(update, at, mat, boot, tick, tag)
                    yield tag, former
                    yield tag, at

    def _apply_reads(self, delta: Delta) -> Iterator[tuple[int, int | None]]:
        store, where = self._store, "WHERE (mat, boot, tick, tag) = (?, ?, ?, ?)"
        clocks = {key: Clock(store, *key) for key in {read[:2] for read in delta.reads}}
        for read, step in sorted(delta.reads.items()):
            if not step:
                continue
            mat, boot, tick, tag = read
            at = clocks[mat, boot].instant(tick)
            if store.run("INSERT OR IGNORE INTO reads VALUES (?, ?, ?, ?, ?, ?)", *read, step, at).rowcount:
                yield tag, at
                continue
            store.run(f"UPDATE reads SET copies = copies + ? {where}", step, *read)
            if store.run(f"DELETE FROM reads {where} AND copies <= 0", *read).rowcount:
                yield tag, at

    def first(self, tag: int, mat: str, low: int, high: int) -> int | None:
        """The tag's earliest instant on the mat, from `low` and before `high`."""
        found: int | None = self._store.value(
            "SELECT at FROM reads INDEXED BY reads_by_tag WHERE tag = ? AND mat = ? AND at >= ? AND at < ?"
            " ORDER BY at LIMIT 1",
            tag,
            mat,
            low,
            high,
        )
        return found

    def between(self, mat: str, low: int, high: int) -> list[Sighting]:
        sql = "SELECT tag, at FROM reads INDEXED BY reads_by_instant WHERE mat = ? AND at >= ? AND at < ?"
        return self._store.rows(sql, mat, low, high)
