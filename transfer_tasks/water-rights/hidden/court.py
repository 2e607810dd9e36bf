# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""A twin book whose oracle answers an order by taking every filing again, from an empty book."""

from graphlib import CycleError, TopologicalSorter

from histories import State, Twin
from oracle import Model, identity, logged_figures
from support import answered


def holds_together(first, entries):
    model = Model(first, entries)
    links = [(name, point["downstream"]) for name, point in model.points.items() if "downstream" in point]
    links += [(canal["intake"], canal["outfall"]) for canal in model.canals.values()]
    points = {end for link in links for end in link} | {e["point"] for e in entries if e["kind"] == "reading"}
    rights = {terms["right"] for terms in (*model.decrees.values(), *model.deals.values())}
    rights |= {deal["behind"] for deal in model.deals.values()}
    for right in model.rights.values():
        points |= {right["point"], *(right[way]["point"] for way in ("returns", "seeps") if way in right)}
        rights |= {right["backed_by"]["pond"]} if "backed_by" in right else set()
    order = TopologicalSorter()
    for link in links:
        order.add(*link)
    try:
        order.prepare()
    except CycleError:
        return False
    return points <= model.points.keys() and rights <= model.rights.keys() and model.is_sound()


class Court(Twin):
    def __init__(self, *arguments, **named):
        self.filings, self.struck, self.standing = {}, set(), set()
        super().__init__(*arguments, **named)

    def _file(self, filing):
        self.filings[self.latest] = filing
        self.standing.add(self.latest)

    def note(self, *entries):
        before = self.latest
        super().note(*entries)
        if self.latest > before:
            self._file(list(entries))

    def upload(self, at, number, samples):
        self.drop(at, number, samples)
        self._file((at, number, samples))
        assert self.collect() == (1, 0, 0)

    def _takes(self, filing):
        if isinstance(filing, tuple):
            rivals = [upload for upload in self.uploads if upload[:2] == filing[:2]]
            if (("point", filing[0]) not in {key[0] for key in self.entries}) or rivals not in ([], [filing]):
                return False
            self.uploads += [] if rivals else [filing]
            return True
        keyed = {(identity(entry), entry.get("revision", 1)): entry for entry in filing}
        if any(self.entries.get(key, entry) != entry for key, entry in keyed.items()):
            return False
        if not holds_together(self.first, [*self.entries.values(), *filing]):
            return False
        self.entries.update(keyed)
        return True

    def foresee(self, strike=(), restore=()):
        """Tell the oracle alone. Gives what falls and what rises."""
        struck, stood = (self.struck | set(strike)) - set(restore), self.standing
        if struck != self.struck:
            self.struck, self.entries, self.uploads = struck, {}, []
            self.standing = {
                v for v, filing in self.filings.items() if v not in struck and self._takes(filing)
            }
            self.logged = logged_figures(self.uploads, self.days)
            self.new_version()
        return sorted(stood - self.standing), sorted(self.standing - stood)

    def order(self, strike=(), restore=()):
        due = self.foresee(strike, restore)
        said = answered(self.post("/strikes", {"strike": strike, "restore": restore}))
        assert (said["version"], said["fell"], said["rose"]) == (self.latest, *due)
        return due

    def changes_due(self, older, newer):
        gone = self.models[older].rights.keys() - self.models[newer].rights.keys()
        before = self.models[older].deliveries(self.days)
        lost = [
            (day, name, volume, 0) for (day, name, _), volume in before.items() if volume and name in gone
        ]
        return sorted(super().changes_due(older, newer) + lost)


class Scandal(Court, State):
    """Random business on three streams, with ditches that come and go."""

    def business(self):
        number = 8 + self.dice.randrange(2)
        ditch = self.any_right(number, self.models[-1]) | {"revision": next(self.revisions)}
        batch = [self.any_entry(), self.any_entry(), *[ditch] * (self.dice.random() < 0.4)]
        batch += self.dice.sample(list(self.entries.values()), 1)
        if holds_together(self.first, [*self.entries.values(), *batch]):
            self.add(*batch)

    def appeal(self):
        open_to_it = sorted(self.standing - {1})
        strike = self.dice.sample(open_to_it, min(2, len(open_to_it)))
        return strike, [version for version in sorted(self.struck) if self.dice.random() < 0.5]
