# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""Random race days, in numbers so small that reads, guns, strikes and loans keep falling on each other."""

import contextlib
import io
import random
import runpy
from pathlib import Path

from support import boot_frame, course, frame, mark, mark_frame, protest, reads_frame, runner, seen, ticked

OLD_PROGRAM = runpy.run_path(str(Path(__file__).parents[1] / "stages" / "7-chute" / "chute.py"))
MATS = ("mid", "line")
BIBS = range(1, 9)
EVERYTHING = ("reads", "ticks", "sync", "ban", "feed", "feed", "lodge", "rule", "enter", "chute")
EVERYTHING += ("regun", "lend", "lend", "unlend")


def window(low, high, mat="line"):
    return {"mat": mat, "from": low, "to": high}


def loan(chip, start, bib=None):
    return {"chip": chip, "from": start, "bib": bib}


def chipless(bib):
    return {"bib": bib, "wave": "red", "group": "all"}


def dial(tenths):
    return f"{tenths // 600 % 100:02d}:{tenths // 10 % 60:02d}.{tenths % 10}"


class Volunteers:
    def __init__(self, tent, mat="line"):
        self.tent, self.mat = tent, mat
        self.folder = tent.bench.data / "chutes" / mat
        self.folder.mkdir(parents=True)
        self.log, self.new = self.folder / "CHUTE.LOG", self.folder / "CHUTE.NEW"

    def type(self, *commands):
        for command in commands:
            OLD_PROGRAM["main"](str(self.folder), *command.split())

    def die_in(self, command, lost):
        """The last bytes of the command's line never reach the file."""
        self.type(command)
        self.log.write_bytes(self.log.read_bytes()[:-lost])

    def printed(self):
        with contextlib.redirect_stdout(io.StringIO()) as output:
            self.type("list")
        ticks = {}
        for bib, watch in map(str.split, output.getvalue().splitlines()):
            hours, minutes, seconds, tenths = map(int, watch.replace(".", ":").split(":"))
            ticks[int(bib)] = ((hours * 60 + minutes) * 60 + seconds) * 1000 + tenths * 100
        return ticks

    def hand_in(self, **fields):
        self.tent.paper.chutes[self.mat] = self.printed()
        return self.tent.write("chute", mat=self.mat, **fields)


class Day:
    def __init__(self, tent, seed):
        self.tent, self.paper, self.dice = tent, tent.paper, random.Random(seed)
        self.cards, self.volunteers = {}, None
        tent.write("wave", id="red", gun=10, course=course("mid", "line hand", gap=8), misses=1)
        tent.write("wave", id="blue", gun=25, course=course("line", "mid", "line hand", gap=5), misses=1)
        tent.write("enter", runners=[self.entry(bib) for bib in BIBS[:-1]])

    def play(self, steps, *happenings):
        for _ in range(steps):
            getattr(self, self.dice.choice(happenings))()
        return self

    def entry(self, bib):
        return runner(bib, self.dice.choice(["red", "red", "blue"]), self.dice.choice("xy"))

    def when(self):
        return self.dice.randrange(120)

    def somebody(self):
        return self.dice.choice(list(self.paper.runners))

    def enter(self):
        self.tent.write("enter", runners=[self.entry(self.dice.choice(BIBS))])

    def reads(self):
        pick = self.dice.choice
        self.tent.write("reads", reads=[seen(pick(BIBS), self.when(), pick(MATS)) for _ in range(3)])

    def ticks(self):
        pick = self.dice.choice
        self.tent.write(
            "reads", reads=[ticked(pick(BIBS), self.when(), pick(MATS), pick([0, 1])) for _ in "abc"]
        )

    def drifted(self):
        tick = self.dice.randrange(0, 130, 13)
        return tick, max(0, tick + self.dice.randint(-12, 12))

    def sync(self):
        pick = self.dice.choice
        marks = [mark(*self.drifted(), pick(MATS), pick([0, 1])) for _ in range(pick([1, 1, 3]))]
        self.tent.write("sync", marks=marks)

    def ban(self):
        clocks = sorted(self.paper.decoded()[1].items())
        used = [mark(*anchor, *clock) for clock, anchors in clocks for anchor in sorted(anchors.items())]
        self.tent.write("ban", marks=self.dice.sample(used, min(len(used), self.dice.choice([1, 1, 2]))))

    def card(self):
        dice, parts = self.dice, []
        for _ in range(22):
            reads = reads_frame(*((dice.choice(BIBS), self.when()) for _ in range(dice.randint(1, 2))))
            boot, marked = boot_frame(dice.randint(0, 1)), mark_frame(*self.drifted())
            nested = frame(9, dice.choice([reads, boot, marked]) + bytes(dice.randint(0, 9)))
            false_start = b"\xa5\x5a\x01" + dice.randbytes(1)
            parts.append(
                dice.choice([reads, reads, marked, marked, boot, nested, false_start, *parts[-3:-2]])
            )
        return b"".join(parts)

    def feed(self):
        dice, mat = self.dice, self.dice.choice(MATS)
        if mat not in self.cards:
            self.cards[mat] = self.card()
        start = dice.randrange(len(self.cards[mat]))
        data = bytearray(self.cards[mat][start : start + dice.choice([5, 40, 90, 200])])
        if dice.random() < 0.4:
            data[dice.randrange(len(data))] ^= 0x10
        self.tent.feed(900 + start, bytes(data), mat)
        self.tent.audit_stream(mat, dice.choice([0, 900 + start]), dice.choice([5000, 950 + start]))

    def lodge(self):
        if len(self.paper.with_verdict("open")) >= 5:
            return self.rule()
        dice, low, mat = self.dice, self.when(), self.dice.choice(MATS)
        # Always behind someone earlier in one fixed order, so there is never a ring.
        front, back = sorted(dice.sample(list(self.paper.runners), 2), key=lambda bib: bib * 5 % 11)
        kind, details = dice.choice(
            [
                *[("behind", {"other": front})] * 4,
                *[("strike", window(low // 2, low, mat))] * 2,
                ("credit", {"mat": mat, "at": low // 2}),
                ("penalty", {"ms": dice.randint(1, 30)}),
                ("disqualify", {}),
            ]
        )
        lodged = protest(f"p{len(self.paper.protests)}", back if kind == "behind" else self.somebody(), kind)
        return self.tent.write("protest", protests=[lodged | details])

    def rule(self):
        undecided = self.paper.with_verdict("open")
        pool = undecided if undecided and self.dice.random() < 0.7 else list(self.paper.protests.values())
        if not pool:
            return self.lodge()
        verdicts = ["upheld"] * 4 + ["dismissed"] + ["open"] * (len(undecided) < 5)
        return self.tent.rule(self.dice.choice(verdicts), self.dice.choice(pool)["id"])

    def regun(self):
        self.tent.write("regun", wave=self.dice.choice(["red", "blue"]), gun=self.dice.randrange(0, 45, 4))

    def lend(self):
        bib = self.dice.choice([None, self.somebody(), self.somebody(), self.somebody()])
        self.tent.write(
            "lend", loans=[loan(100 + self.dice.choice(BIBS), self.dice.randrange(0, 100, 7), bib)]
        )

    def unlend(self):
        if self.paper.loans:
            self.tent.write("unlend", loans=[loan(*self.dice.choice(list(self.paper.loans)))])

    def chute(self):
        dice = self.dice
        if self.volunteers is None:
            self.volunteers = Volunteers(self.tent, "hand")
            self.tent.write("sync", marks=[mark(0, 20, "hand", 0), mark(9000, 117, "hand", 0)])
        for _ in range(dice.randint(1, 4)):
            watch, bib, position = dial(dice.randrange(90)), dice.randint(0, 9), dice.randint(0, 7)
            usual = [f"time {watch}", f"bib {bib}"] * 5
            mending = [f"instime {position} {watch}", f"insbib {position} {bib}", "undo", "undo"]
            command = dice.choice([*usual, *mending, f"deltime {position}", f"delbib {position}", "tidy"])
            if command != "tidy" and dice.random() < 0.15:
                self.volunteers.die_in(command, dice.randint(1, 4))
            else:
                self.volunteers.type(command)
        self.volunteers.hand_in()

    def prospects(self):
        self.tent.audit_prospects()
