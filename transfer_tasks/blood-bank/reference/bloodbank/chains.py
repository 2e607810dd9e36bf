# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""Who may sign, and who owes that to whom. The bank and the fridges share this."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from bloodbank.fields import PRODUCTS, Fields, Json, Refusal, require
from bloodbank.serology import words
from bloodbank.storage import Store

DIRECTOR = "director"


class Authority:
    """The grants in force for one product at one instant."""

    def __init__(self, db: Store, product: str, at: int) -> None:
        self._given: dict[str, list[tuple[str, bool]]] = defaultdict(list)
        query = (
            "SELECT giver, taker, onward FROM grants WHERE start <= ?1 AND ?1 < stop AND instr(products, ?2)"
        )
        for giver, taker, onward in db.all(query, at, product):
            self._given[giver].append((taker, onward))

    def signers(self, without: str | None = None) -> set[str]:
        signers, passing, queue = {DIRECTOR}, {DIRECTOR}, [DIRECTOR]
        for giver in queue:
            for taker, onward in self._given[giver]:
                if taker != without:
                    signers.add(taker)
                    if onward and taker not in passing:
                        passing.add(taker)
                        queue.append(taker)
        return signers

    def _towards(self, giver: str, signer: str) -> Iterator[str]:
        return (taker for taker, onward in self._given[giver] if onward or taker == signer)

    def _some_chain(self, signer: str) -> list[str]:
        givers, queue = {DIRECTOR: DIRECTOR}, [DIRECTOR]
        for giver in queue:
            for taker in self._towards(giver, signer):
                if taker not in givers:
                    givers[taker] = giver
                    queue.append(taker)
        chain = [signer]
        while chain[-1] != DIRECTOR:
            chain.append(givers[chain[-1]])
        return chain[::-1]

    def sponsors(self, signer: str) -> list[str]:
        """Those on every chain of a signer, from the top down: the links of one that no detour skips."""
        chain = self._some_chain(signer)
        position = {person: index for index, person in enumerate(chain)}
        seen, sponsors, furthest = set(chain), [], 0
        for index, link in enumerate(chain[:-1]):
            detour = [link]
            for giver in detour:
                for taker in self._towards(giver, signer):
                    furthest = max(furthest, position.get(taker, 0))
                    if taker not in seen:
                        seen.add(taker)
                        detour.append(taker)
            if furthest == index + 1:
                sponsors.append(chain[furthest])
        return sponsors

    def partners(self, person: str) -> set[str]:
        if person not in self.signers():
            return set()
        sponsors = self.sponsors(person)
        return self.signers(without=sponsors[0] if sponsors else None) - {person, *sponsors}

    def check(self, first: str, second: str) -> None:
        require({first, second} <= self.signers(), "unsigned")
        if second not in self.partners(first):
            sponsors = self.sponsors(first)
            raise Refusal("dependent", person=second if second in sponsors else sponsors[0])


def signatures(db: Store, request: Fields, products: Iterable[str]) -> str | None:
    """The two signers of an issue, checked; or None where none are needed."""
    signed = request.names("signed", optional=True)
    require(len(signed) == 2 or not request.has("signed"))
    if not db.one("SELECT 1 FROM grants LIMIT 1"):
        return None
    require(signed, "unsigned")
    for product in sorted(set(products)):
        Authority(db, product, db.now).check(*signed)
    return words(signed)


def new_grants(db: Store, request: Fields) -> list[Json]:
    grants = []
    for id, grant in request.records("grants").items():
        giver, taker, products = grant.name("by"), grant.name("to"), grant.names("products")
        start, stop = grant.period()
        require(taker not in (giver, DIRECTOR) and set(products) <= set(PRODUCTS))
        terms = {"products": words(products), "start": start, "stop": stop, "onward": grant.flag("onward")}
        require(not db.find("grants", id), "conflict")
        grants.append({"id": id, "giver": giver, "taker": taker, **terms})
    return grants


def revoked_grant(db: Store, request: Fields) -> Json:
    stop = request.number("from")
    return {**dict(db.get("grants", request.name("grant"))), "stop": stop}


def merge_grant(db: Store, grant: Json) -> tuple[int, int]:
    """Keep the earliest end heard of, so that order does not matter. Gives the period that changed."""
    known = db.find("grants", grant["id"])
    if known and known["stop"] <= grant["stop"]:
        return 0, 0
    db.put("grants", **{**grant, "version": db.tick()})
    return (max(grant["start"], grant["stop"]), known["stop"]) if known else (grant["start"], grant["stop"])
