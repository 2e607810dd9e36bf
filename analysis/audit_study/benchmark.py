"""Time and memory of `engram audit` on many files against 73 originals.

    python -m analysis.audit_study.benchmark [FILES]...

Each file is a real skill with a rephrased solution in it, and its own names so that no parse is reused.
"""

import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from analysis.audit_study.measure import plant, real_skills, rephrased_pairs
from engram.files import scratch_folder


def lay_out(folder: Path, count: int) -> None:
    pairs, skills = rephrased_pairs(), real_skills()
    for name in ("originals", "bank"):
        (folder / name).mkdir()
    for number, (original, _) in enumerate(pairs):
        (folder / "originals" / f"{number}.py").write_text(original)
    for number in range(count):
        skill = plant(pairs[number % len(pairs)][1], skills[number % len(skills)])
        (folder / "bank" / f"{number}.md").write_text(re.sub(r"(?<=\w\w)(?=[(.])", f"_{number}", skill))


def measure(count: int) -> str:
    with scratch_folder() as folder:
        lay_out(folder, count)
        size = sum(path.stat().st_size for path in (folder / "bank").iterdir())
        command = [sys.executable, "-m", "engram", "audit", "bank", "--against", "originals", "--json"]
        before, started, peak = os.times(), time.monotonic(), 0
        audit = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        while audit.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [audit, *audit.children()]))
            time.sleep(0.25)
        seconds, after = time.monotonic() - started, os.times()
    if audit.returncode != 1:
        raise SystemExit(f"The audit should reject the planted copies, and gave status {audit.returncode}.")
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return f"{count:,} files ({size / 1e6:.0f} MB): {seconds:.1f} s, {cpu:.1f} s of CPU, {peak / 1e6:.0f} MB"


if __name__ == "__main__":
    for files in map(int, sys.argv[1:] or ["2000", "20000"]):
        print(measure(files), flush=True)
