"""How far a run is, from its events."""

import time
from dataclasses import dataclass, field

from engram import events
from engram.measures.judged import judge_key
from engram.store.keys import scheduled_slots
from engram.store.manifest import Manifest
from engram.studies.making import awaits_bank


@dataclass
class JobProgress:
    node: str = ""
    running: bool = False
    finished: bool = False
    stage: int = 0
    turn: int = 0
    tokens: int = 0
    cost_usd: float = 0


@dataclass
class RunProgress:
    """Tokens and cost are all that was spent: every role, and work that a crash lost."""

    manifest: Manifest
    jobs: dict[str, JobProgress] = field(default_factory=dict)
    calls: int = 0
    calls_without_usage: int = 0
    calls_without_cost: int = 0
    notices: dict[str, str] = field(default_factory=dict)  # the first of each kind
    unscored: int = 0  # trajectories for which the judge gave no usable answer
    _start: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        self.stages = {task.id: task.stages for task in self.manifest.tasks}
        self.slots = scheduled_slots(self.manifest)
        is_judged = self.manifest.study == "memory" and not self.manifest.is_calibration
        self.to_judge = {judge_key(slot) for slot in self.slots if is_judged}

    def watch(self, key: str, event: events.Event) -> None:
        job = self.jobs.get(key) or self.jobs.setdefault(key, JobProgress())
        match event:
            case events.ModelCall(usage=usage, cost_usd=cost, error=error):
                job.tokens += usage.context_tokens + usage.output_tokens if usage else 0
                job.cost_usd += cost or 0
                if error is None:
                    self.calls += 1
                    self.calls_without_usage += usage is None
                    self.calls_without_cost += cost is None
            case events.AttemptStarted(node=node):
                job.node, job.running = node, True
            case events.AttemptFailed():
                job.running = False
            case events.JobFinished(value=value):
                job.running, job.finished = False, True
                self.unscored += key in self.to_judge and isinstance(value, dict) and not value["scores"]
            case events.StageStarted(stage=stage):
                job.stage = stage
            case events.TurnStarted(turn=turn):
                job.turn = turn
            case events.Notice(kind=kind, text=text):
                self.notices.setdefault(kind, text)

    def nothing_runs(self) -> None:
        """For logs whose writer has stopped. The time left is estimated from here on."""
        for job in self.jobs.values():
            job.running = False
        self._start = (time.monotonic(), self.share_done)

    @property
    def tokens(self) -> int:
        return sum(job.tokens for job in self.jobs.values())

    @property
    def cost_usd(self) -> float:
        return sum(job.cost_usd for job in self.jobs.values())

    @property
    def graded(self) -> int:
        return sum(self.jobs.get(slot.grade_key, JobProgress()).finished for slot in self.slots)

    @property
    def judged(self) -> int:
        return sum(self.jobs.get(key, JobProgress()).finished for key in self.to_judge)

    @property
    def is_complete(self) -> bool:
        all_scored = self.graded == len(self.slots) and self.judged == len(self.to_judge)
        return (
            all_scored and all(job.finished for job in self.jobs.values()) and not awaits_bank(self.manifest)
        )

    @property
    def share_done(self) -> float:
        """Each stage counts as one piece of work, and so does each grading and each judgement."""
        done = 0
        for slot in self.slots:
            played = self.jobs.get(slot.trajectory_key, JobProgress())
            done += self.stages[slot.task] if played.finished else max(0, played.stage - 1)
        pieces = sum(self.stages[slot.task] + 1 for slot in self.slots) + len(self.to_judge)
        return (done + self.graded + self.judged) / (pieces or 1)

    @property
    def seconds_left(self) -> float | None:
        if self._start is None:
            return None
        started_at, share_before = self._start
        share = self.share_done
        if share <= share_before:
            return None
        return (time.monotonic() - started_at) * (1 - share) / (share - share_before)
