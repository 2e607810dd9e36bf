"""The page's plots, as inline SVG. matplotlib is loaded only when one is drawn."""

import io
import math
import warnings
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, ParamSpec

import pandas as pd

from engram.analysis import explain
from engram.analysis.effects import Effect, usable
from engram.analysis.metrics import HEADLINE, JUDGED, Metric
from engram.analysis.study import Study
from engram.report import numbers
from engram.settings import PLACEBO

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_TASKS_PLOTTED = 60
_WIDTH = 11.0
_INK, _MUTED, _RULE, _LINK = "#1c2430", "#667085", "#e4e7ec", "#1558b0"
_VERDICT_COLORS = {"better": "#0b7a55", "worse": "#c03221", "unclear": _MUTED}
_ARM_COLORS = ["#0072b2", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#6f4fb3", "#8c6d31"]
_MARKERS = "osD^vP"

Arguments = ParamSpec("Arguments")


def task_anchor(study: Study) -> dict[str, str]:
    return {task: f"task-{index}" for index, task in enumerate(study.table["task"].unique(), 1)}


def _svg(draw: Callable[Arguments, "Figure"]) -> Callable[Arguments, str]:
    @wraps(draw)
    def drawn(*arguments: Arguments.args, **options: Arguments.kwargs) -> str:
        import matplotlib

        with matplotlib.rc_context(), warnings.catch_warnings():
            # Text stays text, and the browser draws it with its own fonts.
            warnings.filterwarnings("ignore", "Glyph .* missing")
            matplotlib.rcdefaults()
            matplotlib.rc("svg", fonttype="none", hashsalt="engram")
            matplotlib.rc("text", parse_math=False, color=_INK)
            matplotlib.rc("font", size=9.5)
            matplotlib.rc("axes", edgecolor=_RULE, labelcolor=_MUTED, axisbelow=True, titlesize=10)
            matplotlib.rc("axes.spines", top=False, right=False, left=False)
            matplotlib.rc("grid", color=_RULE)
            matplotlib.rc("xtick", color=_RULE, labelcolor=_MUTED)
            matplotlib.rc("ytick", left=False, labelcolor=_INK)
            matplotlib.rc("legend", frameon=False)
            text = io.StringIO()
            metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
            draw(*arguments, **options).savefig(text, format="svg", metadata=metadata, transparent=True)
        return text.getvalue()[text.getvalue().index("<svg") :].replace(' target="_blank"', "")

    return drawn


def _figure(height: float) -> "Figure":
    from matplotlib.figure import Figure
    from matplotlib.layout_engine import ConstrainedLayoutEngine

    return Figure(figsize=(_WIDTH, height), layout=ConstrainedLayoutEngine(wspace=0.06))


def _colors(study: Study) -> dict[str, str]:
    fixed = {study.control or study.arms[0]: "#7a8494", PLACEBO: "#e69f00"}
    others = [arm for arm in study.arms if arm not in fixed]
    return fixed | {arm: _ARM_COLORS[index % len(_ARM_COLORS)] for index, arm in enumerate(others)}


def _short(name: str, most: int = 32) -> str:
    return name if len(name) <= most else name[: most - 1] + "…"


def _compact(value: float, _position: object = None) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:.3g}{suffix}"
    return f"{value:.3g}" if abs(value) < 100 else f"{value:.0f}"


def _log_axis(axes: "Axes", write: Callable[[float, object], str], most: int) -> None:
    from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

    axes.set_xscale("log")
    low, high = axes.get_xlim()
    decades = math.log10(high / low)
    steps = (1, 2, 5) if decades * 3 <= most else (1, 3) if decades * 2 <= most else (1,)
    axes.xaxis.set_major_locator(MaxNLocator(most - 1) if decades < 0.9 else LogLocator(subs=steps))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(write)


@_svg
def forest(study: Study, effects: list[Effect]) -> "Figure":
    """Ratios share one axis, and so do the judged metrics. Any other difference has its own unit."""
    order = [metric.name for metric in study.metrics]
    judged = {metric.name for metric in JUDGED}
    panels: dict[str, list[Effect]] = {}
    for effect in sorted(effects, key=lambda effect: order.index(effect.metric)):
        scale = "ratio" if effect.kind == "ratio" else "judged" if effect.metric in judged else effect.metric
        panels.setdefault(f"{effect.kind} {scale}", []).append(effect)
    heights = [len(rows) + 0.2 for rows in panels.values()]
    figure = _figure(0.27 * sum(heights) + 0.36 * len(panels))
    several_arms = len({effect.arm for effect in effects}) > 1
    grid = figure.subplots(len(panels), 1, squeeze=False, height_ratios=heights)
    for axes, rows in zip(grid[:, 0], panels.values(), strict=True):
        axes.axvline(float(rows[0].kind == "ratio"), color=_INK, linewidth=0.8)
        for place, effect in enumerate(rows):
            color = _VERDICT_COLORS[effect.verdict]
            if effect.low is not None:
                axes.plot([effect.low, effect.high], [place, place], color=color, linewidth=2)
            axes.plot(effect.estimate, place, "D" if effect.primary else "o", color=color, markersize=6.5)
            reach = "" if effect.low is None else f" ({numbers.interval(effect)})"
            beside = {"transform": axes.get_yaxis_transform(), "va": "center"}
            axes.text(1.02, place, effect.verdict, color=color, weight="bold", **beside)
            axes.text(1.13, place, numbers.estimate(effect) + reach, **beside)
        names = [
            _short(numbers.label(effect.metric)) + (f" · {_short(effect.arm, 20)}" if several_arms else "")
            for effect in rows
        ]
        axes.set_yticks(range(len(rows)), names)
        axes.set_ylim(len(rows) - 0.4, -0.6)
        axes.grid(axis="x")
        if rows[0].kind == "ratio":
            axes.set_xscale("log")
            _log_axis(axes, lambda ratio, _: numbers.change(round(ratio, 6)) if ratio > 0 else "", 8)
    return figure


@_svg
def paired(study: Study, versus: str, metrics: list[Metric]) -> "Figure":
    """A row per task: each arm's mean, its repeats as faint dots, and a line from the arm compared with."""
    anchors, colors = task_anchor(study), _colors(study)
    tasks = list(anchors)[:MAX_TASKS_PLOTTED]
    places = {task: place for place, task in enumerate(tasks)}
    rows = study.measured[study.measured["task"].isin(tasks)]
    figure = _figure(0.3 * len(tasks) + 1.1)
    grid = figure.subplots(1, len(metrics), squeeze=False, sharey=True)[0]
    handles = {}
    for axes, metric in zip(grid, metrics, strict=True):
        values = usable(rows[metric.name], metric)
        means = values.groupby([rows["task"], rows["arm"]]).mean().unstack()
        means = means.reindex(index=tasks, columns=study.arms)
        for index, arm in enumerate(study.arms):
            own, color = rows["arm"] == arm, colors[arm]
            if own.sum() > len(tasks) and len(rows) < 2000:
                axes.plot(values[own], rows.loc[own, "task"].map(places), ".", color=color, alpha=0.3, mew=0)
            axes.hlines(range(len(tasks)), means[versus], means[arm], color=color, alpha=0.45, linewidth=1.5)
            marker = _MARKERS[index % len(_MARKERS)]
            (handles[arm],) = axes.plot(means[arm], range(len(tasks)), marker, color=color, ms=5.5, zorder=3)
        axes.set_title(
            _short(metric.label) + {"coding_seconds": " (s)", "cost_usd": " ($)"}.get(metric.name, "")
        )
        axes.grid(axis="x")
        if metric.kind == "ratio" and values.notna().any():
            _log_axis(axes, _compact, 5)
    grid[0].set_yticks(range(len(tasks)), [_short(task) for task in tasks])
    grid[0].set_ylim(len(tasks) - 0.4, -0.6)
    if study.logs:
        for task, name in zip(tasks, grid[0].get_yticklabels(), strict=True):
            name.set(url=f"#{anchors[task]}", color=_LINK)
    figure.legend(
        handles.values(), map(_short, handles), loc="outside upper center", ncols=min(len(handles), 5)
    )
    if len(anchors) > len(tasks):
        figure.supxlabel(f"The first {len(tasks)} of {len(anchors):,} {study.task_name}s", size=9.5)
    return figure


@_svg
def context(study: Study) -> "Figure":
    figure, colors = _figure(3.2), _colors(study)
    axes = figure.subplots()
    curves, handles = explain.context_curves(study), {}
    for arm in study.arms:
        curve = curves[curves["arm"] == arm]
        if len(curve):
            axes.fill_between(curve["step"], curve["low"], curve["high"], color=colors[arm], alpha=0.15, lw=0)
            marker = "o" if len(curve) < 15 else ""
            (handles[arm],) = axes.plot(curve["step"], curve["median"], color=colors[arm], marker=marker)
    axes.set_xlabel("step (median and middle half, while a quarter of the arm's trajectories are running)")
    axes.set_ylabel("context tokens in the step")
    axes.set_ylim(bottom=0)
    axes.locator_params(axis="x", integer=True)
    axes.yaxis.set_major_formatter(_compact)
    axes.grid(axis="y")
    figure.legend(
        handles.values(), map(_short, handles), loc="outside upper center", ncols=min(len(handles), 5)
    )
    return figure


@_svg
def learning(curve: pd.DataFrame) -> "Figure":
    metrics = [metric for metric in HEADLINE if metric.name in curve]
    figure = _figure(2.3)
    for axes, metric in zip(figure.subplots(1, len(metrics), squeeze=False)[0], metrics, strict=True):
        axes.plot(curve["batch"].astype(int), curve[metric.name], "o-", color=_ARM_COLORS[0], clip_on=False)
        axes.set(title=metric.label, xlabel="batch")
        axes.set_ylim(0, 1.1 * curve[metric.name].max() or 1)
        axes.locator_params(axis="x", integer=True)
        axes.yaxis.set_major_formatter(_compact)
        axes.grid(axis="y")
    return figure
