# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""Prepaid accounts, and the lists by which chargers accept their cards while offline."""

from collections import defaultdict
from dataclasses import dataclass, field

from depot.forms import Form, Json, as_count, as_name, insist
from depot.tills import Till
from depot.wiring import Site


@dataclass
class Account:
    credit: int = 0
    reported: int = 0
    exposure: int = 0


@dataclass
class Card:
    account: Account
    tied: bool = True  # if not, only a recalled list has named it, and the account is a stand-in
    revoked: bool = False
    chargers: set[str] = field(default_factory=set)


class Cards:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._accounts: dict[str, Account] = {}
        self._cards: dict[str, Card] = {}
        self._tills: dict[str, Till] = defaultdict(Till)

    def _account(self, form: Form) -> Account:
        insist(form.name("account") in self._accounts, "unknown")
        return self._accounts[form.name("account")]

    def _card(self, id: str) -> Card:
        insist(id in self._cards, "unknown")
        return self._cards[id]

    def _till(self, form: Form) -> Till:
        return self._tills[self._site.ever_had(form.name("charger"))]

    def credit(self, form: Form) -> Json:
        wh = form.count("wh")
        self._accounts.setdefault(form.name("account"), Account()).credit = wh
        return {}

    def permit(self, form: Form) -> Json:
        id, wh, account, till = form.name("card"), form.count("wh"), self._account(form), self._till(form)
        card = self._cards.setdefault(id, Card(account))
        insist(card.account is account or not card.tied, "conflict")
        insist(not card.revoked, "revoked")
        if not card.tied:
            account.reported += card.account.reported
            account.exposure += card.account.exposure
            card.account, card.tied = account, True
        card.chargers.add(form.name("charger"))
        till.permits[id] = wh
        return {}

    def revoke(self, form: Form) -> Json:
        self._card(form.name("card")).revoked = True
        return {}

    def next_list(self, form: Form) -> Json:
        till, patch = self._till(form), {}
        till.version += 1
        for id, wh in sorted(till.permits.items()):
            card = self._cards[id]
            wanted = till.reported[id] + wh if wh and not card.revoked else 0
            cap = min(wanted, till.counted[id] + max(card.account.credit - card.account.exposure, 0))
            if any(held != cap for held in till.possible_caps(id)):
                patch[id] = cap
            till.set_cap(id, cap)
            self._count(till, id, max(till.counted[id], cap))
        return {"version": till.version, "caps": patch}

    def recall(self, charger: str, version: int, caps: dict[str, int]) -> None:
        """Take back in a list that went out, though the permits behind it may be gone."""
        till = self._tills[charger]
        if version <= till.version:
            return
        till.version = version
        for id, cap in caps.items():
            self._cards.setdefault(id, Card(Account(), tied=False)).chargers.add(charger)
            till.permits.setdefault(id, 0)
            till.set_cap(id, cap)
            self._count(till, id, max(till.counted[id], cap))

    def report(self, form: Form) -> Json:
        till, number, version = self._till(form), form.count("number", 1), form.count("version")
        given = Form(form.fields.get("drawn")).fields
        drawn = {as_name(id): wh for id, wh in given.items() if as_count(wh)}
        insist(version <= till.version and all(id in till.permits for id in drawn), "unknown")
        if number in till.reports:
            insist(till.reports[number] == (version, drawn), "conflict")
            return {}
        till.file(number, version, drawn)
        for id, wh in drawn.items():
            self._cards[id].account.reported += wh
        for id in till.permits:
            self._count(till, id, till.worst(id))
        return {}

    def _count(self, till: Till, id: str, worst: int) -> None:
        self._cards[id].account.exposure += worst - till.counted[id]
        till.counted[id] = worst

    def describe_account(self, form: Form) -> Json:
        account = self._account(form)
        return {"credit": account.credit, "reported": account.reported, "exposure": account.exposure}

    def describe_card(self, form: Form) -> Json:
        id = form.name("card")
        card = self._card(id)
        tills = {charger: self._tills[charger] for charger in sorted(card.chargers)}
        open_at = [name for name, till in tills.items() if max(till.possible_caps(id)) > till.reported[id]]
        return {"revoked": card.revoked, "open_at": open_at}
