# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""The facts that a series of journal entries adds up to. Times and breaches follow from these."""

import json
from collections import defaultdict

from crewing.fields import Json
from crewing.journal import Deed, Entry

Pair = tuple[str, str]


class CountedOffer:
    def __init__(self, crew: str, gives: str, wants: str, expires: int) -> None:
        self.crew = crew
        self.gives = gives
        self.wants = wants
        self.expires = expires
        self.status = "open"

    def is_open(self, moment: int) -> bool:
        return self.status == "open" and moment < self.expires


class Recount:
    def __init__(self, entries: list[Entry]) -> None:
        self.filings: list[Json] = []
        self.shares: defaultdict[Pair, frozenset[str]] = defaultdict(frozenset)
        self.former: dict[Pair, frozenset[str]] = {}
        self.delays: dict[str, int] = {}
        self.aircraft: dict[str, str] = {}
        self.offers: dict[str, CountedOffer] = {}
        self.receipts: dict[str, tuple[str, int, str]] = {}
        self._offers_of: defaultdict[str, list[CountedOffer]] = defaultdict(list)
        self._moment = 0
        for entry in entries:
            self._moment = entry.moment
            deeds: list[Deed] = json.loads(entry.deeds)
            for verb, *details in deeds:
                getattr(self, f"_{verb}")(*details)

    def _filed(self, body: Json) -> None:
        self.filings.append(body)

    def _delayed(self, leg: str, delay: int) -> None:
        self.delays[leg] = delay

    def _reassigned(self, leg: str, aircraft: str) -> None:
        self.aircraft[leg] = aircraft

    def _answered(self, ticket: str, asked: str, status: int, answer: str) -> None:
        self.receipts[ticket] = asked, status, answer

    def _reseated(self, crew: str, trip: str, gained: list[str], dropped: list[str], by_leg: bool) -> None:
        held = self.shares[crew, trip]
        share = self.shares[crew, trip] = held.difference(dropped).union(gained)
        if share == held:
            return
        if by_leg:
            self.former.pop((crew, trip), None)
        elif not share:
            self.former[crew, trip] = held
        for offer in self._offers_of[crew]:
            if offer.gives == trip and offer.is_open(self._moment):
                offer.status = "lapsed"

    def _offered(self, name: str, crew: str, gives: str, wants: str, expires: int, legs: list[str]) -> None:
        if name in self.offers:
            return
        offer = self.offers[name] = CountedOffer(crew, gives, wants, expires)
        busy = any(other.is_open(self._moment) for other in self._offers_of[crew])
        if busy or self.shares[crew, gives] != set(legs):
            offer.status = "lapsed"
        self._offers_of[crew].append(offer)

    def _closed(self, name: str, status: str) -> None:
        if name in self.offers and self.offers[name].is_open(self._moment):
            self.offers[name].status = status
