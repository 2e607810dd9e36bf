# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""The annex: the old program, its folder, and the bridge."""

import cardfile
from wire import Line

MORNING = "01/04/30 09:30"


class Annex:
    def __init__(self, office, *titles):
        self.office, self.bench = office, office.bench
        self.line = Line(office, public=False)
        self.folder = self.bench.files / "annex"
        self.folder.mkdir()
        self.file = self.folder / "CARDS"
        for title in titles:
            self.do("add", "cv", MORNING, title)

    def attempt(self, *words):
        return cardfile.run(str(self.folder), *map(str, words))

    def do(self, *words):
        said = self.attempt(*words)
        assert said not in ("busy", "what?"), f"the counter said {said!r} to {words}"
        return said

    def cards(self):
        """By number: the time, whether it is void, and the title."""
        rows = [line.split("\t") for line in self.do("list").split("\n") if line]
        return {int(number): (time, void == "VOID", title) for number, _, time, void, title in rows}

    def titles(self):
        return [title for _, _, title in self.cards().values()]

    def run(self, meddle=None, **options):
        self.line.begin(meddle)
        return self.bench.run("bridge", self.folder, **options)

    def sync(self):
        result = self.run()
        assert result.code == 0, result

    def correct(self, number, **fields):
        known = self.office.item(f"card-{number}")
        sent = ("kind", "id", "title", "filed", "struck", "meets")
        self.office.enter({field: known[field] for field in sent} | fields)

    def entered(self, number, *fields):
        known = self.office.item(f"card-{number}")
        return tuple(known[field] for field in fields or ["title"])

    def versions(self, number):
        return len(self.office.read(f"/items/cv:card-{number}/history")["versions"])
