"""Draws docs/report.png from simulated data, and says so in the picture.

python -m analysis.report_picture
"""

import tempfile
from pathlib import Path

import engram
from analysis.browser import offline_page
from analysis.simulated_run import simulate_run

PICTURE = Path(__file__).parents[1] / "docs" / "report.png"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, offline_page(scale=1.5) as page:
        study = engram.load(simulate_run(Path(scratch, "run"), arms={"baseline": 1, "bank": 0.7}).path)
        study.sources = ["analysis/simulated_run.py"]
        page.set_content(engram.analyze(study, title="Simulated data: bank against baseline").to_html())
        bottom = page.evaluate("document.querySelector('#tasks figure').getBoundingClientRect().bottom")
        page.screenshot(
            path=PICTURE, full_page=True, clip={"x": 0, "y": 0, "width": 1180, "height": bottom + 8}
        )
    print(f"Wrote {PICTURE}")


if __name__ == "__main__":
    main()
