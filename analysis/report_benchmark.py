"""The time and memory of `engram report --html` on 200 simulated trajectories of 1,000 steps.

    python -m analysis.report_benchmark [--output-characters N]

It exits with status 1 past 20 s or 1 GB. With Chromium on PATH it also times the page.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from analysis.browser import CHROMIUM, offline_page
from analysis.simulated_run import simulate_run

MAX_SECONDS, MAX_MB = 20, 1000


def time_report(run: Path, page: Path) -> bool:
    started = time.monotonic()
    command = [sys.executable, "-m", "engram", "report", str(run), "--html", str(page)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds, megabytes = time.monotonic() - started, usage.ru_maxrss * 1024 / 1e6
    if status:
        sys.exit("The report failed.")
    print(
        f"report: {seconds:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} s of CPU), peak {megabytes:.0f} MB"
    )
    return seconds <= MAX_SECONDS and megabytes <= MAX_MB


def time_page(path: Path) -> None:
    with offline_page() as page:
        started = time.monotonic()
        page.goto(path.as_uri())
        page.wait_for_selector(".pane .entry")
        opened = time.monotonic()
        page.locator("#tasks figure a", has_text="task-07").click()
        page.get_by_text("Please build task-07").nth(1).wait_for()
        clicked = time.monotonic()
    size = path.stat().st_size / 1e6
    print(f"page: {size:.0f} MB, opens in {opened - started:.1f} s, shows a task in {clicked - opened:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output-characters", type=int, default=2000, help="of each step's tool output")
    characters = parser.parse_args().output_characters
    with tempfile.TemporaryDirectory() as scratch:
        run, page = Path(scratch, "run"), Path(scratch, "report.html")
        arms = {"baseline": 1.0, "bank": 1.0}
        simulate_run(run, tasks=20, repeats=5, arms=arms, steps=1000, spread=0, output_characters=characters)
        print(f"logs: {sum(log.stat().st_size for log in run.rglob('*.jsonl')) / 1e6:.0f} MB")
        is_met = time_report(run, page)
        if CHROMIUM:
            time_page(page)
    sys.exit(not is_met)


if __name__ == "__main__":
    main()
