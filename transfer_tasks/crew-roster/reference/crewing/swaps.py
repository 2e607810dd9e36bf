# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""Offers to swap trips, and the search for the shortest legal ring through one of them."""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple

from crewing import fields
from crewing.clocks import DAY, HOUR
from crewing.fields import Declined, Json
from crewing.ground import Ground
from crewing.journal import note, this_second
from crewing.review import Review, work_out
from crewing.rules import TIMETABLE_RULES
from crewing.shares import NOTHING, Edit, leg_ids
from crewing.store import Db

NOTICE = 12 * HOUR
LARGEST_RING = 8


class Offer(NamedTuple):
    id: str
    crew: str
    gives: str
    wants: str


def _status(db: Db, offer: str) -> str:
    row = db.execute("SELECT status, expires FROM offers WHERE id = ?", (offer,)).fetchone()
    if row is None:
        raise Declined("missing")
    return "expired" if row[0] == "open" and row[1] <= this_second() else str(row[0])


def show_offer(db: Db, _query: Json, offer: str) -> Json:
    return {"status": _status(db, offer)}


def make_offer(db: Db, body: Json) -> Json:
    offer, crew, gives = (fields.name(body.get(field)) for field in ("id", "crew", "gives"))
    wants = fields.names(body.get("wants"), least=1)
    ground = Ground(db)
    ground.home_zone(crew)
    for trip in wants:
        ground.trip(trip)
    expires = ground.trip(gives)[0].planned - NOTICE
    if db.execute("SELECT 1 FROM offers WHERE id = ?", (offer,)).fetchone():
        raise Declined("taken")
    if not ground.share(crew, gives):
        raise Declined("not_assigned")
    rivals = "SELECT 1 FROM offers WHERE status = 'open' AND crew = ? AND expires > ?"
    if db.execute(rivals, (crew, this_second())).fetchone():
        raise Declined("busy")
    db.execute(
        "INSERT INTO offers VALUES (?, ?, ?, ?, ?, 'open')", (offer, crew, gives, " ".join(wants), expires)
    )
    note(db, "offered", offer, crew, gives, " ".join(wants), expires, leg_ids(ground.share(crew, gives)))
    return {"status": _status(db, offer)}


def _close(db: Db, offer: str, status: str) -> None:
    db.execute("UPDATE offers SET status = ? WHERE id = ?", (status, offer))
    note(db, "closed", offer, status)


def withdraw_offer(db: Db, _body: Json, offer: str) -> Json:
    if _status(db, offer) != "open":
        raise Declined("closed")
    _close(db, offer, "withdrawn")
    return {"status": "withdrawn"}


class Market:
    """The open offers, and which of them could take from which."""

    def __init__(self, db: Db) -> None:
        self.ground = Ground(db)
        rows = db.execute(
            "SELECT id, crew, gives, wants FROM offers WHERE status = 'open' AND expires > ?",
            (this_second(),),
        )
        self.offers = {row[0]: Offer(*row) for row in rows}
        self._wanting = defaultdict(list)
        for offer in self.offers.values():
            for trip in offer.wants.split():
                self._wanting[trip].append(offer)
        late = (
            "SELECT 1 FROM seats JOIN legs ON id = leg"
            " WHERE crew = ? AND departs != legs.planned AND departs + block > ?"
        )
        # Lateness that ended a day ago is slept off. With no other, a ring that keeps the timetable's
        # rules moves no leg, so each member's part of it can be judged alone.
        since = this_second() - DAY
        self._calm = not any(db.execute(late, (part.crew, since)).fetchone() for part in self.offers.values())

    def exchange(self, pairs: list[tuple[Offer, Offer]]) -> Edit:
        edit = Edit(self.ground)
        for taker, giver in pairs:
            edit.give(taker.crew, taker.gives, NOTHING)
            edit.give(taker.crew, giver.gives, self.ground.share(giver.crew, giver.gives))
        return edit

    def _may_take(self, taker: Offer, giver: Offer) -> bool:
        """False only if no ring with this step can be legal."""
        if self.ground.share(taker.crew, giver.gives):
            return False
        breaches = Review(self.exchange([(taker, giver)]).draft()).new_breaches()
        return not any(self._calm or breach.rule in TIMETABLE_RULES for breach in breaches)

    def rings(self, first: Offer) -> Iterator[list[Offer]]:
        """Rings that may be legal: the shortest first, and those of one size by their ids."""
        steps_home = {first: 0}
        givers = defaultdict(list)
        frontier = deque([first])
        while frontier:
            giver = frontier.popleft()
            for taker in self._wanting[giver.gives]:
                if self._may_take(taker, giver):
                    givers[taker].append(giver)
                    if taker not in steps_home and steps_home[giver] + 1 < LARGEST_RING:
                        steps_home[taker] = steps_home[giver] + 1
                        frontier.append(taker)

        def extend(chain: list[Offer], steps: int) -> Iterator[list[Offer]]:
            for giver in sorted(givers[chain[-1]]):
                if steps == 1 and giver == first:
                    yield chain
                elif giver not in chain and steps_home[giver] < steps:
                    yield from extend([*chain, giver], steps - 1)

        for size in range(2, LARGEST_RING + 1):
            yield from extend([first], size)


def match_offer(db: Db, _body: Json, offer: str) -> Json:
    _status(db, offer)
    market = Market(db)
    if offer not in market.offers:
        raise Declined("closed")
    for ring in market.rings(market.offers[offer]):
        edit = market.exchange(list(zip(ring, ring[1:] + ring[:1], strict=True)))
        review = work_out(edit.draft())
        if not review.new_breaches():
            for part in ring:
                _close(db, part.id, "done")
            edit.keep(review)
            return {"ring": [part.id for part in ring], "moved": review.outcome()["moved"]}
    raise Declined("no_ring")
