# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""A mirror's folder, and what must be true of it."""

import json

from audit import agree, named_part
from rulebook import home
from wire import Line


class Library:
    def __init__(self, office):
        self.office, self.bench = office, office.bench
        self.line = Line(office, public=True)
        self.folder = self.bench.data

    def run(self, meddle=None, **options):
        self.line.begin(meddle)
        return self.bench.run("mirror", env={"DATA_DIR": str(self.folder)}, **options)

    def pages(self):
        paths = list((self.folder / "site").iterdir()) if (self.folder / "site").exists() else []
        assert all(path.suffix == ".json" for path in paths), "site holds something that is no page"
        return {path.stem: json.loads(path.read_bytes()) for path in paths}

    def expected(self):
        world = self.office.world(None)
        return {id: world.page(id) for id in world.items}

    def shows(self, expected):
        pages = self.pages()
        return pages.keys() == expected.keys() and named_part(pages, expected) == expected

    def refresh(self):
        result = self.run()
        assert result.code == 0, result

    def sync(self):
        self.refresh()
        pages, expected = self.pages(), self.expected()
        assert pages.keys() == expected.keys()
        agree(pages, expected)
        assert not any("state" in page for page in pages.values())

    def assert_sound(self, *states):
        pages = self.pages()
        for id, page in pages.items():
            assert any(id in state and named_part(page, state[id]) == state[id] for state in states), page
            links = {home(id), *page.get("from", ()), page.get("begins"), page.get("ends")} - {None}
            assert links <= pages.keys(), f"{id} has a broken link"
