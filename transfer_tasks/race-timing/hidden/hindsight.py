# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""Peaks from every table so far, and withdrawals by telling the whole day again."""

from paper import Audited, Kicked


def peak(tent, bib, **when):
    answer = tent.ask("peak", bib=bib, **when)
    spans = answer["overall"], answer["in_group"]
    return tuple(span and (span["place"], span["first"], span["versions"]) for span in spans)


def claimants(tent, place, **group):
    return tent.ask("claimants", place=place, **group)["bibs"]


def peak_in(tables, bib, column):
    places = [table[bib][column] if bib in table else None for table in tables]
    best = min(filter(None, places), default=None)
    return best and (best, places.index(best), places.count(best))


def audit_peaks(tent, version=None, places=(1, 2, 4)):
    tables = tent.tables if version is None else tent.tables[: version + 1]
    for bib in tables[-1]:
        expected = peak_in(tables, bib, 2), peak_in(tables, bib, 3)
        assert peak(tent, bib, version=version) == expected, (bib, version)
    shown = {(bib, *row[2:]) for table in tent.tables for bib, row in table.items() if row[2]}
    for place in places:
        assert claimants(tent, place) == sorted({row[0] for row in shown if row[1] <= place}), place
        for group in {row[3] for row in shown}:
            expected = sorted({row[0] for row in shown if row[3] == group and row[2] <= place})
            assert claimants(tent, place, group=group) == expected, (place, group)


def has_ring(protests):
    links = [
        (p["bib"], p["other"]) for p in protests if p["kind"] == "behind" and p["verdict"] != "dismissed"
    ]
    for _ in range(len(links)):
        links = [link for link in links if any(link[1] == other[0] for other in links)]
    return bool(links)


def may_enter(paper, entry):
    chip, known = entry.get("chip"), paper.runners.get(entry["bib"])
    if chip is not None and known:
        return known.get("chip") == chip
    return chip is None or all(other.get("chip") != chip for other in paper.runners.values())


def acceptable(paper, op, fields):
    """For a write that is well formed."""
    if op == "wave":
        return fields["id"] not in paper.waves
    if op == "regun":
        return fields["wave"] in paper.waves
    if op == "enter":
        return all(entry["wave"] in paper.waves and may_enter(paper, entry) for entry in fields["runners"])
    if op == "lend":
        return all(loan.get("bib") in (None, *paper.runners) for loan in fields["loans"])
    if op == "unlend":
        return all((loan["chip"], loan["from"]) in paper.loans for loan in fields["loans"])
    if op == "protest":
        lodged = [p | {"verdict": "open"} for p in fields["protests"]]
        named = {bib for p in lodged for bib in (p["bib"], p.get("other", p["bib"]))}
        fresh = all(p["id"] not in paper.protests for p in lodged)
        return fresh and named <= paper.runners.keys() and not has_ring([*paper.protests.values(), *lodged])
    if op == "rule":
        rulings = {ruling["id"]: ruling for ruling in fields["rulings"]}
        ruled = [p | rulings.get(id, {}) for id, p in paper.protests.items()]
        return rulings.keys() <= paper.protests.keys() and not has_ring(ruled)
    return True


class Retold(Audited):
    """After each withdrawal and reinstatement, the paper starts blank and hears every write again."""

    def __init__(self, bench, **options):
        super().__init__(bench, **options)
        self.sent, self.withdrawn = {}, set()

    def write(self, op, **fields):
        pairs = self.paper.chutes[fields["mat"]] if op == "chute" else None
        self.sent[len(self.tables)] = op, fields, pairs
        return super().write(op, **fields)

    def attempt(self, op, **fields):
        if acceptable(self.paper, op, fields):
            self.write(op, **fields)
        else:
            assert self.error(op, **fields) in ("unknown", "conflict"), (op, fields)

    def withdraw(self, *versions):
        self.withdrawn.update(versions)
        return self.retell("withdraw", versions)

    def reinstate(self, *versions):
        self.withdrawn.difference_update(versions)
        return self.retell("reinstate", versions)

    def retell(self, request, versions):
        self.paper.__init__()
        fates = dict.fromkeys(self.sent, "counts")
        for version, (op, fields, pairs) in self.sent.items():
            if version in self.withdrawn:
                fates[version] = "withdrawn"
            elif not acceptable(self.paper, op, fields):
                fates[version] = "lapsed"
            elif op == "chute":
                self.paper.chutes[fields["mat"]] = pairs
            else:
                self.paper.note(op, fields)
        made = super().write(request, versions=versions)
        assert dict(zip(fates, self.fates(*fates), strict=True)) == fates
        assert self.ask("standings")["total"] == sum(row[0] == "finished" for row in self.tables[-1].values())
        for bib in self.tables[-2].keys() - self.tables[-1].keys():
            assert self.error("results", bibs=[bib]) == "unknown"
        return made

    def fates(self, *versions):
        return self.ask("fates", versions=versions)["fates"]

    def waver(self, dice, after=0):
        """Withdraw or reinstate something at random."""
        if len(self.withdrawn) > dice.randrange(7):
            self.reinstate(*dice.choices(sorted(self.withdrawn), k=dice.randint(1, 3)))
        elif versions := [version for version in self.sent if version > after]:
            pool = dice.choice([versions, versions, versions[-5:]])
            self.withdraw(*dice.choices(pool, k=dice.choice([1, 1, 3])))


class KickedAndRetold(Retold, Kicked):
    pass
