# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""Who is who, and which rulings stand."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from examhall.refusals import Forbidden, Stranger, known, unused
from examhall.stopwatch import NEVER

OWNER = ""  # no member of staff can have this id


class Ruling:
    def __init__(self, author: Person, enforce: Callable[[bool], None]) -> None:
        self.author = author
        self.enforce = enforce  # puts it into force, or takes it out
        self.objections = 0  # withdrawals that are not disowned, and its own disowning


class Act(NamedTuple):
    at: int
    ruling: Ruling
    is_withdrawal: bool


class Person:
    def __init__(self, name: str, boss: Person | None, rooms: frozenset[str], until: int) -> None:
        self.name, self.boss, self.rooms, self.until = name, boss, rooms, until
        self.token = ""  # its digest
        self.dismissed = False
        self.appointed: list[Person] = []
        self.acts: list[Act] = []  # oldest first, without the disowned

    def must_have(self, *rooms: str) -> None:
        if self.boss and not self.rooms.issuperset(rooms):
            raise Forbidden("not your room")

    def must_be_or_outrank(self, other: Person | None) -> None:
        while other is not self:
            if other is None:
                raise Forbidden("not one of yours")
            other = other.boss


class Staff:
    def __init__(self) -> None:
        self.people = {OWNER: Person(OWNER, None, frozenset(), NEVER)}
        self._holders: dict[str, Person] = {}  # by every token that was ever given out
        self._rulings: dict[str, Ruling] = {}

    def bearer_of(self, token: str, now: int) -> Person:
        person = self._holders.get(token)
        if person is None or person.token != token or person.dismissed or now >= person.until:
            raise Stranger
        return person

    def appoint(self, boss: Person, name: str, token: str, rooms: list[str], until: int | None) -> None:
        boss.must_have(*rooms)
        lapses = min(boss.until, NEVER if until is None else until)
        person = Person(unused(self.people, name), boss, frozenset(rooms), lapses)
        self.give_token(person, token)
        self.people[name] = person
        boss.appointed.append(person)

    def give_token(self, person: Person, token: str) -> None:
        self._holders[unused(self._holders, token)] = person
        person.token = token

    def rule(self, author: Person, name: str, now: int, enforce: Callable[[bool], None]) -> None:
        ruling = Ruling(author, enforce)
        self._rulings[unused(self._rulings, name)] = ruling
        author.acts.append(Act(now, ruling, is_withdrawal=False))
        enforce(True)

    def withdraw(self, person: Person, name: str, now: int) -> None:
        ruling = known(self._rulings, name)
        person.must_be_or_outrank(ruling.author)
        person.acts.append(Act(now, ruling, is_withdrawal=True))
        self._object(ruling, 1)

    def dismiss(self, person: Person, since: int | None) -> None:
        changes: dict[Ruling, int] = {}
        branch = [person]
        for member in branch:
            member.dismissed = True
            branch.extend(member.appointed)
            while since is not None and member.acts and member.acts[-1].at >= since:
                act = member.acts.pop()
                changes[act.ruling] = changes.get(act.ruling, 0) + (-1 if act.is_withdrawal else 1)
        for ruling, change in changes.items():
            self._object(ruling, change)

    @staticmethod
    def _object(ruling: Ruling, change: int) -> None:
        stood = ruling.objections == 0
        ruling.objections += change
        if stood != (ruling.objections == 0):
            ruling.enforce(not stood)
