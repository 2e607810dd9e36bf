# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""The clerks, with the real LOGBOOK."""

import runpy
from pathlib import Path

from support import DAY, Site, op, plan, station

LOGBOOK = runpy.run_path(str(Path(__file__).parents[1] / "stages" / "7-logbook" / "logbook.py"))
WIDTH = 96


class SwitchedOff(LOGBOOK["Book"]):
    """Loses power between writing its journal and applying it."""

    def catch_up(self):
        if not self.dirty:
            super().catch_up()


def old_line(number, kind, house, length, start="", mark=" ", remark=""):
    columns = f"{mark}{number:5}{'':5}{kind}{house:12}{length:>9}{start:7}{remark:30}"
    return bytearray((columns + f"ACCT {number} ░é".ljust(26)).encode("cp437"))


class Office:
    def __init__(self, site):
        self.site = site
        self.folder = site.folder / "logbook"
        self.path = self.folder / "010830.LBK"

    @classmethod
    def opened(cls, bench, *steps):
        site = Site(bench)
        site.ask(station("America/New_York", "29.97"), *steps)
        return cls(site)

    @classmethod
    def agreed(cls, bench, *items):
        office = cls.opened(bench, plan(*items))
        office.bridge()
        return office

    def inherit(self, *lines):
        """A file as earlier versions left it, stored back to front."""
        count = len(lines)
        for index, line in enumerate(lines):
            line[6:11] = b"%5d" % (count - index - 1)
        header = bytearray((b"LOGBOOK4%05d%05d%05d" % (count, count, 70) + b" KEPT BY MAUD").ljust(WIDTH))
        self.folder.mkdir(exist_ok=True)
        self.path.write_bytes(b"".join(map(LOGBOOK["seal"], [header, *reversed(lines)])) + b"\x1a")

    def clerk(self, *words):
        return LOGBOOK["run"](self.folder, DAY, *map(str, words))

    def interrupted(self, *words):
        LOGBOOK["obey"](SwitchedOff(self.folder, DAY), *map(str, words))

    def listed(self):
        rows = (line.split("\t") for line in self.clerk("list"))
        return [(int(number), kind, house, int(frames), start) for number, kind, house, frames, start in rows]

    def lengths(self):
        return [(house, frames) for _, _, house, frames, _ in self.listed()]

    def number(self, house):
        return next(row[0] for row in self.listed() if row[2] == house)

    def sheet(self):
        """Every line, as its house or its memo, with a star if it is struck."""
        rows = (line.split("\t") for line in self.clerk("sheet"))
        return [mark.strip() + (house or remark) for _, mark, house, remark in rows]

    def records(self):
        """The header under 0 and each line under its number, without links, counts or checksums."""
        book = LOGBOOK["Book"](self.folder, DAY)
        book.load()
        lines = {
            int(book.recs[at][1:6]): bytes(book.recs[at][:6] + book.recs[at][11:92]) for at in book.chain
        }
        assert len(lines) == len(book.chain)
        return {0: bytes(book.recs[0][23:92]), **lines}

    def bridge(self, error=None):
        answer = self.site.command("bridge", DAY)
        assert answer.get("error") == error, answer

    def items(self, *steps):
        return self.site.ask(*steps, op("items", day=DAY))[-1]["items"]


def contents(items):
    return [(each["media"], each["frames"]) for each in items]
