# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""Energy second by second, and card totals by trying every course of events."""

from collections import Counter
from itertools import pairwise

from support import Gateway, fuse, post, price, sample, stay


def office(bench, **options):
    gateway = Gateway(bench, **options)
    gateway.install(fuse("grid", 100), *(post(id, fallback=0) for id in "abc"))
    return gateway


def record(gateway, *entries):
    gateway.do("record", **sorted_out(entries))


def sorted_out(entries):
    marks = {"samples": "at", "sessions": "start", "prices": "from"}
    return {kind: [entry for entry in entries if mark in entry] for kind, mark in marks.items()}


def newest(entries, key):
    return {entry[key]: entry for entry in sorted(entries, key=lambda entry: entry.get("revision", 1))}


def reckon(entries):
    """Card, wh and value by session; and metered and loose by charger."""
    kinds = sorted_out(entries)
    stays, prices = newest(kinds["sessions"], "id"), newest(kinds["prices"], "from")
    wh, value, meters = Counter(), Counter(), {}
    for charger in "ab":
        mine = sorted((s["start"], id) for id, s in stays.items() if s["charger"] == charger)
        metered = loose = 0
        counters = sorted({(s["at"], s["wh"]) for s in kinds["samples"] if s["charger"] == charger})
        for (start, earlier), (end, later) in pairwise(counters):
            energy, parked = later - earlier if later >= earlier else later, []
            for second in range(start, end):
                begun = [id for since, id in mine if since <= second]
                if begun and second < (stays[begun[-1]]["end"] or 10**13):
                    parked.append((second, begun[-1]))
            metered, loose = metered + energy, loose + (0 if parked else energy)
            for k, (second, id) in enumerate(parked):
                part = energy * (k + 1) // len(parked) - energy * k // len(parked)
                set_at = [since for since in prices if since <= second]
                wh[id] += part
                value[id] += part * prices[max(set_at)]["price"] if set_at else 0
        meters[charger] = metered, loose
    return {id: (s["card"], wh[id], value[id]) for id, s in stays.items()}, meters


def check_books(gateway, entries):
    sessions, meters = reckon(entries)
    assert {id: gateway.read("session", "card", "wh", "value", id=id) for id in sessions} == sessions
    assert {id: gateway.read("energy", "metered", "loose", charger=id) for id in meters} == meters


def muddle(dice):
    entries = []
    for charger in "ab":
        counter = 0
        for at in sorted(dice.sample(range(200), 12)):
            counter = dice.randrange(300) + (0 if dice.random() < 0.15 else counter)
            entries.append(sample(at, counter, charger))
    for n in range(10):
        for revision in range(1, dice.randint(2, 4)):
            start = dice.randrange(0, 200, 5)
            end = dice.choice([None, start + dice.randint(1, 15), start + dice.randint(1, 90)])
            card = dice.choice(["ida", "max"])
            entries.append(stay(f"s{n}", start, end, card, dice.choice("ab"), revision=revision))
    for start in dice.sample(range(200), 5):
        entries += [price(start, dice.choice([17, 33]), revision=n) for n in range(1, dice.randint(2, 3))]
    dice.shuffle(entries)
    return entries


class Customers:
    """Holds each bill against the truth and the bills before it."""

    def __init__(self):
        self.billed, self.cents, self.count = {}, Counter(), 0

    def check(self, bill, entries):
        truth = {(card, id): (wh, value) for id, (card, wh, value) in reckon(entries)[0].items()}
        lines = {}
        for card, id in sorted({*truth, *self.billed}):
            now, before = truth.get((card, id), (0, 0)), self.billed.get((card, id), (0, 0))
            if now != before:
                lines.setdefault(card, []).append((id, now[0] - before[0], now[1] - before[1]))
        self.billed, self.count = truth, self.count + 1
        assert bill["number"] == self.count
        assert lines_of(bill) == lines
        for card, invoice in bill["invoices"].items():
            self.cents[card] += invoice["cents"]
            worth = sum(value for (holder, _), (_, value) in truth.items() if holder == card)
            assert self.cents[card] == (worth + 500) // 1000


def lines_of(bill):
    return {
        card: [(line["session"], line["wh"], line["value"]) for line in invoice["lines"]]
        for card, invoice in bill["invoices"].items()
    }


def worst_case(caps, reports):
    """One card's cap in each version from 0, and {number: (version, drawn)}. For small figures only."""

    def courses(version, total, last):
        for later in range(version, last + 1):
            yield from ((later, t) for t in range(total, max(total, *caps[version : later + 1]) + 1))

    states = {(0, 0)}
    for number in range(1, max(reports, default=0) + 1):
        if number in reports:
            version, drawn = reports[number]
            states = {
                (version, total + drawn)
                for held, total in states
                if held <= version and (not drawn or total + drawn <= max(caps[held : version + 1]))
            }
        else:
            states = {after for state in states for after in courses(*state, len(caps) - 1)}
    return max(max(total, *caps[held:]) for held, total in states)
