# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""Gives the program and the clerk the same commands, and holds the one to the other."""

import itertools
import json
import shutil

from clerk import Clerk, State, fits
from support import box_text

from testkit import eventually

NAMES = ["ivy", "bo", "kit", "al", "max", "di", "eve", "cal"]  # the draw is not the alphabet
FILE_NUMBERS = itertools.count(1)


def heap(*runs):
    """`heap("2 ivy bo", "1 kit")` is three papers."""
    return [run.partition(" ")[2] for run in runs for _ in range(int(run.split()[0]))]


def random_ranking(dice, names):
    return " ".join(dict.fromkeys(dice.choices(names, range(len(names) + 1, 1, -1), k=dice.randint(1, 5))))


def random_paper(dice, names, doubt=0.0):
    size = dice.randint(2, 3) if dice.random() < doubt else 1
    return " | ".join("-" if dice.random() < 0.1 else random_ranking(dice, names) for _ in range(size))


def numbered(boxes):
    return {box: each if isinstance(each, dict) else dict(enumerate(each, 1)) for box, each in boxes.items()}


def file_text(boxes):
    return "".join(box_text(box, papers) for box, papers in boxes.items())


def before_revisions(wanted):
    return {key: part for key, part in wanted.items() if key != "revision"}


class Hall:
    """Until stage 5 nothing has a `revision`, so cases on earlier stages pass `revisions=False`."""

    def __init__(self, bench, revisions=True):
        self.bench, self.clerk = bench, Clerk()
        self._revisions = revisions
        self._queued = []
        self.last_run = None

    @property
    def ward(self):
        return self.clerk.contests["ward"]

    def scan(self, **boxes):
        name = f"scan-{next(FILE_NUMBERS)}.txt"
        self.clerk.files[name] = numbered(boxes)
        self.bench.write(name, file_text(boxes))
        return name

    def load(self, option="", **boxes):
        return f"load ward {self.scan(**boxes)} {option}".strip()

    def amend(self, option="", **boxes):
        return f"amend ward {self.scan(**boxes)} {option}".strip()

    def open(self, seats=2, names=NAMES[:4], **boxes):
        self.queue(f"contest ward {seats} {' '.join(names)}", *([self.load(**boxes)] if boxes else []))
        return self

    def wanted(self, line, clerk=None):
        answer = (clerk or self.clerk).answer(line)
        return answer if self._revisions else before_revisions(answer)

    def queue(self, *lines):
        """Each is a command, or a command and the answer to want in place of the clerk's."""
        self._queued += [line if isinstance(line, tuple) else (line, self.wanted(line)) for line in lines]

    def queue_lightly(self, *lines):
        """Questions need only be answered: the clerk is too slow to recount a large contest each time."""
        for line in lines:
            unchecked = hasattr(State, line.split()[0])
            self.queue((line, lambda found: "error" not in found) if unchecked else line)

    def batch(self, lines):
        self.last_run = self.bench.run("batch", stdin="".join(f"{line}\n" for line in lines))
        answers = self.last_run.stdout.splitlines()
        assert self.last_run.code == 0 and len(answers) == len(lines), self.last_run
        return [json.loads(answer) for answer in answers]

    def do(self, *lines):
        """Run all that is queued and these, and give the answers to these."""
        self.queue(*lines)
        queued, self._queued = self._queued, []
        answers = self.batch([line for line, _ in queued]) if queued else []
        for place, ((line, wanted), found) in enumerate(zip(queued, answers, strict=True), 1):
            assert fits(found, wanted), f"command {place}, `{line}`:\n gave {found}\nwanted {wanted}"[:3000]
        return answers[len(answers) - len(lines) :]

    def snapshot(self):
        self.do()
        paths = sorted(self.bench.data.rglob("*"))
        files = {p.relative_to(self.bench.data): None if p.is_dir() else p.read_bytes() for p in paths}
        return files, self.clerk.copy()

    def restore(self, snapshot):
        files, clerk = snapshot
        for path in list(self.bench.data.iterdir()):
            (shutil.rmtree if path.is_dir() else type(path).unlink)(path)
        for name, content in files.items():
            if content is None:
                (self.bench.data / name).mkdir()
            else:
                (self.bench.data / name).write_bytes(content)
        self.clerk = clerk.copy()

    def kills(self, line, only=""):
        """Yield after killing the command at each of its writes, and after letting it end, from one start."""
        start, wire = self.snapshot(), self.bench.tripwire()
        for point in itertools.count(1):
            self.restore(start)
            wire.kill_at(point, only)
            result = self.bench.run(*line.split(), tripwire=wire)
            assert wire.tripped or result.code == 0, result
            yield wire.tripped
            if not wire.tripped:
                return

    def holds(self, line, only=""):
        """Yield while the command is frozen at each of its writes, a function that lets it end and answer."""
        start, wire = self.snapshot(), self.bench.tripwire()
        for point in itertools.count(1):
            self.restore(start)
            gate = wire.hold_at(point, only)
            process = self.bench.start(*line.split(), tripwire=wire)
            eventually(lambda: gate.reached or not process.running, "a write or the end")  # noqa: B023

            def thaw(gate=gate, process=process):
                gate.open()
                return process.wait().json()

            frozen = gate.reached
            yield thaw
            if not frozen:
                return

    def settle(self, change, *lines, certain=False):
        """The lines must answer as if the change had happened, or else as if it had not."""
        happened = self.clerk.copy()
        happened.answer(change)
        found = self.batch(lines)
        for clerk in [happened] if certain else [happened, self.clerk]:
            if fits(found, [self.wanted(line, clerk) for line in lines]):
                self.clerk = clerk
                return
        raise AssertionError(
            f"neither all of `{change}` nor none of it: {list(zip(lines, found, strict=True))}"
        )

    def all_or_nothing(self, change, *lines, only=""):
        for killed in self.kills(change, only):
            self.settle(change, *lines, certain=not killed)

    def drop(self, file, contest="ward", **boxes):
        """A scanner's file arrives. Gives the command that does the same by hand."""
        draft = self.bench.write(f"data/inbox/{contest}/{file}.part", file_text(boxes))
        draft.rename(draft.with_name(file))
        return f"{'amend' if file.endswith('.fix') else 'load'} {contest} {self.scan(**boxes)}"

    def tray(self, name):
        folder = self.bench.data / name
        return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def outcomes_are(*files):
    """An `intake`, and its answer from `contest/file outcome` for each file."""
    keys = ("contest", "file", "outcome")
    return "intake", {"files": [dict(zip(keys, f.replace("/", " ").split(), strict=True)) for f in files]}


def refused(command, word, **details):
    return command, {"error": word, **details}
