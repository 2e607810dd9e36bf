# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""Changing who flies what. Seats are kept by leg; whole-trip edits are translated into shares of a trip."""

from collections.abc import Collection

from crewing import fields
from crewing.draft import Draft
from crewing.fields import Declined, Json
from crewing.ground import Ground, Leg
from crewing.journal import note, this_second
from crewing.review import Review, work_out
from crewing.store import Db

Share = frozenset[Leg]
NOTHING: Share = frozenset()


def leg_ids(share: Share) -> list[str]:
    return sorted(leg.id for leg in share)


class Edit:
    """The shares that one request or run gives, for those members and trips where they differ."""

    def __init__(self, ground: Ground) -> None:
        self.ground = ground
        self.shares: dict[tuple[str, str], Share] = {}
        self._by_leg: set[tuple[str, str]] = set()

    def share(self, crew: str, trip: str) -> Share:
        return self.shares[crew, trip] if (crew, trip) in self.shares else self.ground.share(crew, trip)

    def give(self, crew: str, trip: str, share: Share) -> None:
        self.ground.home_zone(crew)
        if share != self.ground.share(crew, trip):
            self.shares[crew, trip] = share

    def move_leg(self, crew: str, leg: Leg, on: bool) -> None:
        share = self.share(crew, leg.trip)
        self.give(crew, leg.trip, share | {leg} if on else share - {leg})
        self._by_leg.add((crew, leg.trip))

    def move_trip(self, trip: str, on: Collection[str], off: Collection[str]) -> None:
        present = self.ground.members_of(trip)
        joiners = [crew for crew in on if crew not in present]
        leavers = [crew for crew in off if crew in present]
        for crew in off:
            self.give(crew, trip, NOTHING)
        if len(joiners) == len(leavers) == 1:
            self.give(joiners[0], trip, self.ground.share(leavers[0], trip))
        else:
            for crew in joiners:
                self.give(crew, trip, self._former_share(crew, trip))

    def _former_share(self, crew: str, trip: str) -> Share:
        query = "SELECT legs FROM former_shares WHERE crew = ? AND trip = ?"
        row = self.ground.db.execute(query, (crew, trip)).fetchone()
        return frozenset(map(self.ground.leg, row[0].split()) if row else self.ground.trip(trip))

    def draft(self) -> Draft:
        draft = Draft(self.ground)
        draft.reseat(
            (crew, leg, leg in share)
            for (crew, trip), share in self.shares.items()
            for leg in share ^ self.ground.share(crew, trip)
        )
        return draft

    def keep(self, review: Review) -> None:
        db, moment = self.ground.db, this_second()
        for (crew, trip), share in self.shares.items():
            held, by_leg = self.ground.share(crew, trip), (crew, trip) in self._by_leg
            note(db, "reseated", crew, trip, leg_ids(share - held), leg_ids(held - share), by_leg)
            if by_leg:
                db.execute("DELETE FROM former_shares WHERE crew = ? AND trip = ?", (crew, trip))
            elif not share:
                legs = " ".join(leg_ids(held))
                db.execute("INSERT OR REPLACE INTO former_shares VALUES (?, ?, ?)", (crew, trip, legs))
            db.execute(
                "UPDATE offers SET status = 'lapsed'"
                " WHERE status = 'open' AND crew = ? AND gives = ? AND expires > ?",
                (crew, trip, moment),
            )
        review.keep()

    def carry_out(self, force: bool) -> Json:
        review = work_out(self.draft())
        outcome = review.outcome()
        if outcome["breaches"] and not force:
            raise Declined("illegal", breaches=outcome["breaches"])
        self.keep(review)
        return outcome


def _move(value: object) -> tuple[str, str, str, bool]:
    given = fields.record(value)
    fields.insist(("leg" in given) != ("trip" in given))
    unit = "leg" if "leg" in given else "trip"
    return fields.name(given.get("crew")), unit, fields.name(given[unit]), fields.truth(given.get("on"))


def change_roster(db: Db, body: Json) -> Json:
    moves = fields.each(body.get("moves"), _move, least=1)
    force = fields.switch(body, "force")
    fields.no_repeats(move[:3] for move in moves)
    edit = Edit(Ground(db))
    whole: dict[str, tuple[list[str], list[str]]] = {}
    for crew, unit, trip, on in moves:
        if unit == "trip":
            whole.setdefault(trip, ([], []))[0 if on else 1].append(crew)
    for crew, unit, flight, on in moves:
        if unit == "leg":
            leg = edit.ground.leg(flight)
            fields.insist(leg.trip not in whole)
            edit.move_leg(crew, leg, on)
    for trip, (coming, going) in whole.items():
        edit.move_trip(trip, coming, going)
    return edit.carry_out(force)


def replace_crew(db: Db, body: Json, trip: str) -> Json:
    wanted, force = fields.names(body.get("crew")), fields.switch(body, "force")
    expected = fields.names(body["was"]) if "was" in body else None
    edit = Edit(Ground(db))
    present = edit.ground.members_of(trip)
    if expected is not None and sorted(expected) != present:
        raise Declined("stale")
    edit.move_trip(trip, wanted, [crew for crew in present if crew not in wanted])
    return edit.carry_out(force)
