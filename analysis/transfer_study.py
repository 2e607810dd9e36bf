"""The transfer study as a worked example: three questions about a bank, answered through the public API.

    engram run --tasks transfer --model openai:NAME --bank BANK --placebo --out runs/transfer
    python -m analysis.transfer_study runs/transfer [--html report.html]

With no run named, it works on simulated data, which shows the steps and is no evidence about skills.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import pandas as pd

import engram
from analysis.simulated_run import simulate_run

COLUMNS = ["arm", "metric", "kind", "estimate", "low", "high", "pairs", "verdict"]
METRICS = ["coding_seconds", "context_tokens", "cost_usd", "score"]


def walk_through(run: Path) -> engram.Report:
    study = engram.load(run)
    report = engram.analyze(study)
    if report.contrasts.empty:
        raise engram.InputError(f"{run} compares no bank. {report.opening[0].text}")
    for warning in report.warnings:
        print(f"Warning: {warning}")
    banks = [arm for arm in study.arms if arm not in (report.versus, "placebo")]

    show(f"1. Does the bank help on unseen tasks? Against {report.versus}:", headline(report, banks))
    if "placebo" in study.arms and banks:
        against_placebo = engram.analyze(study, versus="placebo")
        show(
            "2. Is it the content, or would any bank do? Against the placebo:",
            headline(against_placebo, banks),
        )
    else:
        print("\n2. Is it the content, or would any bank do? That takes a run with a bank and --placebo.")

    minutes = report.trajectories.pivot_table("coding_seconds", index="task", columns="arm") / 60
    show("3. Where does the difference come from? Mean minutes by task:", minutes.reset_index())
    for name in ("thrash", "skills", "last_mile", "payback"):
        if name in report.tables:
            show(f"report.tables[{name!r}]", report.tables[name])
    return report


def headline(report: engram.Report, arms: list[str]) -> pd.DataFrame:
    contrasts = report.contrasts
    return contrasts.loc[contrasts["arm"].isin(arms) & contrasts["metric"].isin(METRICS), COLUMNS]


def show(title: str, frame: pd.DataFrame) -> None:
    print(f"\n{title}\n{frame.round(2).to_string(index=False)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("run", nargs="?", type=Path)
    parser.add_argument("--html", type=Path, help="also write the report's page")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            report = walk_through(options.run or simulate_run(Path(scratch, "run"), learning_tasks=30).path)
        except engram.EngramError as error:
            sys.exit(str(error))
        if options.html:
            options.html.write_text(report.to_html(), encoding="utf-8")


if __name__ == "__main__":
    main()
