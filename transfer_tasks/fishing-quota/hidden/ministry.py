# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""The national registry, with its faults, and an inspector who watches every line."""

import threading
from collections import Counter, defaultdict
from typing import NamedTuple

from testkit import Gate, Response


class Fault(NamedTuple):
    """What befalls one call."""

    share: float = 1  # of a filing's lines, taken at once; a session is opened only if it is 1
    lingers: bool = False  # the rest takes effect later
    answer: int | None = None  # a status, or None to hang up
    gate: Gate | None = None  # holds the answer


def caught(holder, season=0, stock="cod"):
    return holder, stock, season, "landed"


def traded(holder, season=0, stock="cod"):
    return holder, stock, season, "traded"


def effects(line):
    sheet = line["season"], line["stock"]
    assert type(line["kg"]) is int and type(line["season"]) is int, line
    if line["kind"] == "catch":
        assert line["kg"] != 0, line
        return [(caught(line["holder"], *sheet), line["kg"])]
    assert line["kind"] == "move" and line["kg"] > 0 and line["from"] != line["to"], line
    return [(traded(line["from"], *sheet), -line["kg"]), (traded(line["to"], *sheet), line["kg"])]


def without_zeros(figures):
    return {figure: kg for figure, kg in figures.items() if kg}


class Ministry:
    def __init__(self, bench):
        self.bench = bench
        self.figures = Counter()
        self.audits = set()
        self.faults = {"/sessions": [], "/filings": []}  # for the coming calls; None is a proper answer
        self.before_filing = None
        self.enquiry_faults = []
        self.calls_left = float("inf")  # until the line goes dead
        self.sheets = Counter()  # lines taken
        self.enquiries = 0
        self._holders = defaultdict(set)
        self.lingering_lands = True  # at the last moment: just before its session ends
        self.sessions_asked = self.lines_taken = 0
        self._session = 40
        self._late_sessions = 0
        self._lingering = []
        self._truths = []
        self._complaints = []
        self._lock = threading.RLock()
        bench.http_peer("registry", self._answer)

    def expect(self, figures):
        """What the books have as a run starts."""
        self._truths = [without_zeros(figures)]
        self.sessions_asked = self.enquiries = 0

    def expect_too(self, figures):
        """What the books are about to have, while runs are at work."""
        self._truths.append(without_zeros(figures))

    def run(self, figures, **options):
        self.expect(figures)
        result = self.bench.run("report", **options)
        assert self.sessions_asked <= 10
        return self.judge(result)

    def judge(self, result):
        with self._lock:
            assert not self._complaints, self._complaints[0]
            assert result.code in (0, 3) or result.killed, result
            if result.code == 0:
                assert without_zeros(self.figures) in self._truths
                assert not self._lingering, "it exited with 0 while lines could still be taken"
        return result.code

    def catch_up(self, figures):
        """With no more faults, a run must put everything right."""
        with self._lock:
            self.faults = {path: [] for path in self.faults}
            self.enquiry_faults, self.calls_left = [], float("inf")
            self._late_sessions = 0
        assert self.run(figures) == 0

    def hold(self, path, skip=0, **fault):
        gate = Gate()
        self._faults_of(path).extend([None] * skip + [Fault(**{"answer": 200, **fault}, gate=gate)])
        return gate

    def _faults_of(self, path):
        return self.enquiry_faults if path == "/enquiries" else self.faults[path]

    def _take(self, lines, truths):
        """The line that an audit stopped, if any."""
        for line in lines:
            if (line["stock"], line["season"]) in self.audits:
                return line
            for figure, kg in effects(line):
                old, new = self.figures[figure], self.figures[figure] + kg
                aims = [truth.get(figure, 0) for truth in truths]
                if not any(old < new <= aim or aim <= new < old for aim in aims):
                    self._complaints.append(f"{figure} went from {old} to {new}, and the books had {aims}")
                self.figures[figure] = new
                self._holders[figure[1:3]].add(figure[0])
            self.lines_taken += 1
            self.sheets[line["stock"], line["season"]] += 1
        return None

    def _open_session(self):
        for lines, truths in self._lingering if self.lingering_lands else []:
            self._take(lines, truths)
        self._lingering = []
        self._session += 3

    def _count(self):
        return {"count": 700 + self.lines_taken}

    def _on_session(self, fault):
        self.sessions_asked += 1
        if fault.share == 1:
            self._open_session()
        elif fault.lingers:
            self._late_sessions += 1
        return Response(200, {"session": self._session, **self._count()})

    def _on_filing(self, fault, body):
        lines = body["lines"]
        assert 1 <= len(lines) <= 20, f"a filing of {len(lines)} lines"
        if body["session"] != self._session:
            return Response(409, {})
        cut = len(lines) // 2 if self._late_sessions else int(len(lines) * fault.share)
        if stopped := self._take(lines[:cut], self._truths):
            return Response(423, {"stock": stopped["stock"], "season": stopped["season"], **self._count()})
        if self._late_sessions:
            self._late_sessions -= 1
            self._open_session()
            return Response(409, {})
        if fault.lingers and lines[cut:]:
            self._lingering.append((lines[cut:], self._truths))
        return Response(200, self._count())

    def _on_enquiry(self, body):
        self.enquiries += 1
        if self.enquiries > 5 * len(self.sheets) + 200:
            self._complaints.append("there is no end to the enquiries")
            return Response(503, {})
        place = body.get("stock") or "", body.get("season") or 0
        later = [sheet for sheet in self.sheets if sheet >= place]
        if not later:
            return Response(200, {"lines": 0, "sheet": None})
        stock, season = first = min(later)
        figures = [
            {"holder": holder} | {kind: self.figures[holder, *first, kind] for kind in ("landed", "traded")}
            for holder in sorted(self._holders[first])
        ]
        shown = (
            None if first in self.audits else [each for each in figures if each["landed"] or each["traded"]]
        )
        sheet = {"stock": stock, "season": season, "lines": self.sheets[first], "figures": shown}
        return Response(200, {"lines": sum(map(self.sheets.get, later)), "sheet": sheet})

    def _answer(self, request):
        if request.path == "/filings" and self.before_filing:
            self.before_filing()
        with self._lock:
            self.calls_left -= 1
            if self.calls_left < 0:
                self.sessions_asked += request.path == "/sessions"
                return None
            coming = self._faults_of(request.path)
            fault = (coming.pop(0) if coming else None) or Fault(answer=200)
            if request.path == "/sessions":
                proper = self._on_session(fault)
            elif request.path == "/enquiries":
                proper = self._on_enquiry(request.json())
            else:
                proper = self._on_filing(fault, request.json())
        if fault.gate:
            fault.gate.hold()
        if fault.answer == 200:
            return proper
        return fault.answer and Response(fault.answer, "Service Unavailable")
