# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""Bills, each of which holds the difference between the truth and all the bills before it."""

from collections import Counter, defaultdict

from depot.forms import Form, Json
from depot.meters import Meters


def _cents(value: int) -> int:
    return (value + 500) // 1000


class Bills:
    def __init__(self, meters: Meters) -> None:
        self._meters = meters
        self._issued: dict[str, Json] = {}
        self._billed: dict[str, tuple[str, int, int]] = {}  # session: card, wh, value
        self._value: Counter[str] = Counter()
        self._wh: Counter[str] = Counter()

    def issue(self, form: Form) -> Json:
        key = form.name("key")
        if key not in self._issued:
            invoices = {card: self._invoice(card, lines) for card, lines in self._differences().items()}
            self._issued[key] = {"number": len(self._issued) + 1, "invoices": invoices}
        return self._issued[key]

    def _differences(self) -> dict[str, list[Json]]:
        lines: dict[str, list[Json]] = defaultdict(list)
        for id in sorted(self._meters.touched):
            session = self._meters.sessions[id]
            card = session.stay.card
            payer, wh, value = self._billed.get(id, (card, 0, 0))
            if payer == card:
                changes = [(card, session.wh - wh, session.value - value)]
            else:
                changes = [(payer, -wh, -value), (card, session.wh, session.value)]
            for holder, more_wh, more_value in changes:
                if more_wh or more_value:
                    lines[holder].append({"session": id, "wh": more_wh, "value": more_value})
            self._billed[id] = card, session.wh, session.value
        self._meters.touched = set()
        return lines

    def _invoice(self, card: str, lines: list[Json]) -> Json:
        charged = _cents(self._value[card])
        self._value[card] += sum(line["value"] for line in lines)
        self._wh[card] += sum(line["wh"] for line in lines)
        return {"lines": lines, "cents": _cents(self._value[card]) - charged}

    def describe(self, form: Form) -> Json:
        card = form.name("card")
        return {"wh": self._wh[card], "cents": _cents(self._value[card])}
