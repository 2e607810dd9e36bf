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

    def recall(self, key: str, answer: Json) -> None:
        """Take back in a bill that went out, though the records behind it may be gone."""
        if key in self._issued:
            return
        self._issued[key] = answer
        sums: dict[str, dict[str, tuple[int, int]]] = defaultdict(dict)
        for card, invoice in answer["invoices"].items():
            self._invoice(card, invoice["lines"])
            for line in invoice["lines"]:
                payer, wh, value = self._billed.get(line["session"], (card, 0, 0))
                wh, value = (wh, value) if payer == card else (0, 0)
                sums[line["session"]][card] = wh + line["wh"], value + line["value"]
        for id, by_card in sums.items():
            # After any bill, at most one card is left paying for a session.
            payer = max(by_card, key=by_card.__getitem__)
            self._billed[id] = payer, *by_card[payer]
            self._meters.touched.add(id)

    def _differences(self) -> dict[str, list[Json]]:
        lines: dict[str, list[Json]] = defaultdict(list)
        for id in sorted(self._meters.touched):
            session = self._meters.sessions.get(id)
            card = session.stay.card if session else self._billed[id][0]
            now_wh, now_value = (session.wh, session.value) if session else (0, 0)
            payer, wh, value = self._billed.get(id, (card, 0, 0))
            if payer == card:
                changes = [(card, now_wh - wh, now_value - value)]
            else:
                changes = [(payer, -wh, -value), (card, now_wh, now_value)]
            for holder, more_wh, more_value in changes:
                if more_wh or more_value:
                    lines[holder].append({"session": id, "wh": more_wh, "value": more_value})
            self._billed[id] = card, now_wh, now_value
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
