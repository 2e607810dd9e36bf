# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""How cover will change, worked out backwards from the last promise's end.

Going back, promises open and deliveries vanish. Either can only take a bag from somebody, and each
bag so taken is a rise in that promise's cover when time runs forwards.
"""

from collections import Counter, defaultdict
from functools import cache

from bloodbank.crowding import Bay, Crowd, Ticket
from bloodbank.fields import GROUPS, PRODUCTS, Fields, Json
from bloodbank.matching import Claim, meets
from bloodbank.promises import open_claims, usable
from bloodbank.serology import Blood, words
from bloodbank.storage import Store

Supply = tuple[Blood, int, int, int]  # the blood, its ml, when it expires and when it comes


def _deliveries(db: Store, request: Fields) -> list[Supply]:
    supplies = []
    for each in request.objects("deliveries", optional=True):
        antigens, at = words(each.names("antigens", optional=True)), each.number("at", db.now + 1)
        blood = Blood(each.one_of("product", PRODUCTS), each.one_of("group", GROUPS), antigens, "")
        supplies.append((blood, each.ml(), each.number("expires", at + 1), at))
    return supplies


def _rewind(claims: list[Claim], supplies: list[Supply], now: int) -> list[Counter[int]]:
    """For each claim, by instant, the bags that it gains. Those at its `until` it never gets."""
    needs = {need: number for number, need in enumerate(dict.fromkeys(claim.need for claim in claims))}

    @cache
    def uses(blood: Blood, ml: int) -> tuple[int, ...]:
        return tuple(number for need, number in needs.items() if meets(blood, ml, need))

    expiries: dict[tuple[int, ...], list[int]] = defaultdict(list)
    arrivals: dict[int, list[tuple[tuple[int, ...], int]]] = defaultdict(list)
    for blood, ml, expires, at in supplies:
        expiries[uses(blood, ml)].append(expires)
        if at > now:
            arrivals[at].append((uses(blood, ml), expires))
    bays = {served: Bay(dates) for served, dates in expiries.items()}
    in_order = sorted(bays, key=len)
    crowd = Crowd([[bays[served] for served in in_order if need in served] for need in needs.values()])
    endings: dict[int, list[Ticket]] = defaultdict(list)
    for rank, claim in enumerate(claims):
        endings[claim.until] += [Ticket(rank, claim.until, needs[claim.need])] * claim.owed
    gains: list[Counter[int]] = [Counter() for _ in claims]
    for instant in sorted(endings.keys() | arrivals.keys(), reverse=True):
        displaced = (bays[served].withdraw(expires) for served, expires in arrivals[instant])
        for tickets in (displaced, endings[instant]):
            for ticket in tickets:
                if ticket and (loser := crowd.admit(ticket)):
                    gains[loser.rank][instant] += 1
    return gains


def forecast(db: Store, request: Fields) -> Json:
    supplies, claims = _deliveries(db, request), open_claims(db)
    products = {claim.need.product for claim in claims}
    supplies += [(unit.blood, unit.ml, unit.expires, db.now) for unit in usable(db, products)]
    promises = []
    for claim, gains in zip(claims, _rewind(claims, supplies, db.now), strict=True):
        cover = present = claim.owed - gains.total()
        changes = []
        for instant in sorted(gains.keys() - {claim.until}):
            cover += gains[instant]
            changes.append({"at": instant, "cover": cover})
        promises.append({"id": claim.id, "cover": present, "changes": changes})
    return {"promises": promises}
