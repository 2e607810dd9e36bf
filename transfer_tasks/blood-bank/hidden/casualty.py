# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""The old hatch program, worked one stroke at a time."""

import runpy
import time
from pathlib import Path
from types import SimpleNamespace

from support import DAY, START

old = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "stages/8-hatch/oldhatch.py")))
GROUPS = ("O-", "O+", "A-", "A+", "B-", "B+", "AB-", "AB+")


def dated(instant):
    return time.strftime("%d.%m.%Y %H:%M", time.gmtime(instant))


def entry(bag, patient, at, donor="far", group="O-", taken_in=START - 9 * DAY, good=START + 9 * DAY):
    card = {"bag": bag, "donor": donor, "group": group, "ml": 250, "drawn": taken_in - DAY}
    return old.book_line({**card, "in": taken_in, "good": good}, patient, at)


class Hatch:
    def __init__(self, bank):
        self.bank, self.folder = bank, bank.folder / "hatch"
        self.shelf = self.folder / "shelf"
        self.switch_on()

    def switch_on(self):
        old.start(self.folder)

    def offers(self, group="AB+", at=None):
        return old.offers(self.folder, group, at or self.bank.now)

    def takers(self, bag):
        return [group for group in GROUPS if bag in self.offers(group)]

    def cards(self, part="shelf"):
        return sorted(path.stem for path in (self.folder / part).glob("*.bag"))

    def files(self):
        paths = (path for path in self.folder.rglob("*") if path.is_file())
        return {str(path.relative_to(self.folder)): path.read_bytes() for path in paths}

    def receive(self, bag, donor="far", group="O-", good=START + 9 * DAY):
        old.receive(self.folder, self.bank.now, bag, donor, group, "250", dated(START - DAY), dated(good))

    def pick_up(self, bag):
        """The card, if it was on the shelf."""
        present = (self.shelf / f"{bag}.bag").exists()
        card = old.take_in_hand(self.folder, bag)
        assert card or not present, f"the old program cannot read the card of {bag}"
        return card

    def write_up(self, card, patient):
        old.write_up(self.folder, old.book_line(card, patient, self.bank.now))

    def issue(self, bag, patient):
        """False if the bag is not on the shelf."""
        if card := self.pick_up(bag):
            self.write_up(card, patient)
            old.clear_hand(self.folder)
        return bool(card)

    def append(self, text, book=1):
        with (self.folder / f"book-{book}.txt").open("ab") as pages:
            pages.write(text)
