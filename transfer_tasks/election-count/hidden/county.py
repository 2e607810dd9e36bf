# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""The clerks at the county, who use the very Tallyman that was handed over."""

import contextlib
import os
import types
from pathlib import Path

from hall import NAMES

SOURCE = Path(__file__).parents[1] / "stages" / "8-shelf" / "tallyman.py"
tallyman = types.ModuleType("tallyman")
exec(compile(SOURCE.read_text(), SOURCE, "exec"), vars(tallyman))


class PowerCut(Exception):
    pass


class County:
    def __init__(self, hall, roll=NAMES[:4]):
        self.hall, self.folder = hall, hall.bench.data / "shelf" / "ward"
        if not self.folder.exists():
            tallyman.run(self.folder, "open", roll)

    def run(self, command, text=""):
        verb, *words = command.split()
        return tallyman.run(self.folder, verb, words, text.encode("latin-1"))

    def shown(self):
        lines = map(str.split, self.run("show"))
        return {(box.lower(), int(serial)): tuple(ranking) for box, serial, *ranking in lines}

    def states(self):
        return {box.lower(): state for box, state in map(str.split, self.run("list"))}

    def does(self, command, text=""):
        self.hall.do()
        self.run(command, text)
        self.tell_the_clerk()

    def tell_the_clerk(self):
        ward, states = self.hall.ward, self.states()
        ward.shelf, ward.listed = self.shown(), set(states)
        ward.sealed = {box for box, state in states.items() if state == "SEALED"}

    def agrees(self, *lines):
        """After these commands, Tallyman shows what we hold."""
        answers = self.hall.do(*lines)
        assert self.shown() == self.hall.ward.rankings()
        return answers

    @contextlib.contextmanager
    def interrupted(self, renames, action):
        """Call `action` inside Tallyman's next command, once it has done so many renames."""
        done = []

        def rename(source, target):
            if len(done) == renames:
                action()
            done.append(os.rename(source, target))

        tallyman.os = types.SimpleNamespace(**{**vars(os), "rename": rename})
        try:
            yield
        finally:
            tallyman.os = os

    def dies(self, renames, command, text=""):
        """The clerk is told what the next `show` would print, without the repair that `show` makes."""

        def cut():
            raise PowerCut

        self.hall.do()
        with self.interrupted(renames, cut), contextlib.suppress(PowerCut):
            self.run(command, text)
        wreck = self.hall.snapshot()[0]
        self.tell_the_clerk()
        self.hall.restore((wreck, self.hall.clerk))

    def decides(self, change, killed=True):
        """Whether a killed change has happened is read off the shelf."""
        shown, before = self.shown(), self.hall.ward.shelf
        if shown != before or not killed:
            self.hall.clerk.answer(change)
            assert shown == self.hall.ward.shelf, f"the shelf has a part of `{change}`"
            return True
        return False


def shelved(hall, **boxes):
    """Two seats and four candidates, joined to an empty shelf."""
    county = County(hall.open(**boxes))
    hall.queue("shelve ward")
    return county


def random_keying(dice, columns):
    """Lines as tired clerks key them."""
    lines = []
    for _ in range(dice.randint(1, 6)):
        serial = dice.randint(1, 12)
        cells = dice.sample(["1", "2", "3", "4", "", "", "2", " 01", "x", "6", "?"], dice.randint(2, columns))
        grid = dice.choice([",".join(cells)] * 4 + ['"', '"', "VOID"])
        lines.append(dice.choice([f"{serial} {grid}"] * 4 + [f"{serial}-{serial + 2}\t{grid} ; pile", "tea"]))
    return "\n".join(lines)
