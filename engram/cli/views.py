"""A run as the terminal shows it: while it goes on, and at its end."""

import contextlib
import re
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import timedelta

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from engram.events import AttemptFailed, Event, Notice
from engram.measures.row import UNMEASURED, Row
from engram.store.keys import scheduled_slots
from engram.store.run import Run
from engram.store.writer import Writer
from engram.studies.progress import RunProgress

CALIBRATION = (
    "This run calibrates the suite and measures no model: it plays the reference solutions.\n"
    "To measure one: engram run --tasks learning --model anthropic:NAME (or openai:NAME)"
)
SERIES_CALIBRATION = (
    "This run calibrates the series and measures no model: it runs the hidden tests with and without each "
    "reference patch.\nTo measure one: engram memory run --model anthropic:NAME (or openai:NAME)"
)
HEARTBEAT_SECONDS = 60
MOST_RUNNING_SHOWN = 12
MOST_ROWS_SHOWN = 60


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def describe(run: Run) -> str:
    manifest = run.manifest
    settings, slots = manifest.settings, scheduled_slots(manifest)
    models = {role: endpoint.model for role, endpoint in settings.roles.items()}
    agent = f"{settings.agent} on {models['agent']}" if "agent" in models else settings.agent
    lines = [f"Run {run.path}"]
    if slots:
        noun = "prompt" if manifest.study == "memory" else "task"
        sizes = (counted(len(manifest.tasks), noun), counted(settings.repeats, "repeat"))
        lines[0] += f": {counted(len(slots), 'trajectory', 'trajectories')} ({', '.join(sizes)})"
        other = f"User: {models.get('user', 'scripted')}"
        if manifest.study == "memory":
            other = f"Judge: {models.get('judge', 'none')}"
        lines += [f"Agent: {agent}. {other}. Arms: {', '.join(manifest.arms)}."]
    if settings.agent == "manual":
        lines += ["The manual agent works outside the sandbox, and its tokens are unknown."]
    elif settings.sandbox == "none" and slots:
        lines += ["There is no sandbox: the agent can reach whatever you can, the answers included."]
    if "agent" in models and not (settings.max_minutes or settings.max_tokens or settings.max_cost):
        lines += ["Nothing bounds the spending. See --max-cost, --max-minutes and --max-tokens."]
    return "\n".join(lines)


def _duration(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))


def spending(progress: RunProgress) -> str:
    if not progress.calls:
        return "no model calls"
    tokens = f"{progress.tokens:,} tokens"
    if progress.calls_without_usage:
        tokens += f" (and {counted(progress.calls_without_usage, 'call')} with no usage)"
    if progress.calls_without_cost == progress.calls:
        return f"{tokens}, cost unknown"
    return f"{tokens}, {'at least ' if progress.calls_without_cost else ''}${progress.cost_usd:,.2f}"


def headline(progress: RunProgress) -> str:
    left = progress.seconds_left
    estimate = f", about {_duration(left)} left" if left else ""
    judged = f"{progress.judged} judged, " if progress.to_judge else ""
    return f"{progress.graded} of {len(progress.slots)} done, {judged}{spending(progress)}{estimate}"


def row_line(row: Row, progress: RunProgress) -> str:
    score = "" if row.score is None else f", score {row.score:.2f}"
    outcome = f"{row.outcome} ({row.budget})" if row.budget else row.outcome
    return f"{row.task} {row.arm} #{row.repeat}: {outcome}{score}  [{headline(progress)}]"


def running_table(progress: RunProgress, most: int | None = None) -> Table:
    table = Table("running", "stage", "turn", "tokens", "cost", "node", box=None, pad_edge=False)
    running = [(key, job) for key, job in list(progress.jobs.items()) if job.running]
    for key, job in running[:most]:
        stages = progress.stages.get(key.partition("/")[2].partition("/")[0])
        table.add_row(
            key.removeprefix("trajectory/"),
            f"{job.stage} of {stages}" if job.stage and stages else "",
            str(job.turn or ""),
            f"{job.tokens:,}" if job.tokens else "",
            f"${job.cost_usd:,.2f}" if job.cost_usd else "",
            job.node,
        )
    if most is not None and len(running) > most:
        table.add_row(f"and {len(running) - most} more")
    return table


def printable(text: str) -> str:
    """Agents and providers must not steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)


@contextlib.contextmanager
def live_view(out: Console, writer: Writer, progress: RunProgress) -> Iterator[None]:
    said: set[str] = set()

    def watch(key: str, event: Event) -> None:
        if isinstance(event, Notice) and event.kind not in said:
            said.add(event.kind)
            out.print(printable(f"Note from {key}: {event.text}"), soft_wrap=True)
        elif isinstance(event, AttemptFailed):
            out.print(printable(f"{key} failed: {event.cause.partition(chr(10))[0]}"), soft_wrap=True)

    def picture() -> Group:
        bar = ProgressBar(total=1, completed=progress.share_done, width=60)
        return Group("", running_table(progress, MOST_RUNNING_SHOWN), "", bar, "", headline(progress))

    writer.watchers.append(watch)
    if progress.manifest.settings.agent == "manual":  # nothing may redraw over what is being typed
        from engram.cli.manual import prompting

        with prompting(writer, lambda text: out.print(printable(text), soft_wrap=True)):
            yield
        return
    if out.is_terminal and not out.is_dumb_terminal:
        with Live(console=out, get_renderable=picture, transient=True, refresh_per_second=2):
            yield
        return
    over = threading.Event()

    def beat() -> None:
        while not over.wait(HEARTBEAT_SECONDS):
            out.print(headline(progress), soft_wrap=True)

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        over.set()


def _mean(values: Iterable[float | None], form: str) -> str:
    known = [value for value in values if value is not None]
    return format(sum(known) / len(known), form) if known else ""


def print_summary(out: Console, all_rows: Iterable[Row], progress: RunProgress) -> None:
    """A line for each task and arm, with means over the repeats. Past a screenful, one for each arm."""
    rows = list(all_rows)
    measured = [row for row in rows if row.outcome not in UNMEASURED]
    by_task = len({(row.task, row.arm) for row in measured}) <= MOST_ROWS_SHOWN
    groups: dict[tuple[str, str], list[Row]] = {}
    for row in sorted(measured, key=lambda row: (row.task if by_task else "", row.arm)):
        groups.setdefault((row.task if by_task else "all", row.arm), []).append(row)
    table = Table(
        "task", "arm", "delivered", "score", "coding s", "context tokens", "cost $", box=None, pad_edge=False
    )
    for column in table.columns[2:]:
        column.justify = "right"
    for (task, arm), group in groups.items():
        table.add_row(
            task,
            arm,
            f"{sum(row.outcome == 'delivered' for row in group)} of {len(group)}",
            _mean((row.score for row in group), ".2f"),
            _mean((row.coding_seconds for row in group), ",.1f"),
            _mean((row.context_tokens for row in group), ",.0f"),
            _mean((row.cost_usd for row in group), ",.2f"),
        )
    if groups:
        out.print("", table, "")
    outcomes = [f"{count} {outcome}" for outcome, count in Counter(row.outcome for row in rows).most_common()]
    out.print(f"{', '.join(outcomes) or 'No trajectories'}; {spending(progress)}.", soft_wrap=True)
    if progress.unscored:
        out.print(f"The judge gave no scores for {progress.unscored} of {progress.judged}. They are unknown.")
    if progress.manifest.is_calibration:
        out.print("These figures calibrate the suite. They measure no model.")
