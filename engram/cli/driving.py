"""What every command that carries a run on does before, during and after."""

import os
import shlex

from engram.cli.common import choose_sandbox, console
from engram.cli.concluding import tell_of_made_bank, write_report
from engram.cli.views import CALIBRATION, SERIES_CALIBRATION, describe, live_view, print_summary, row_line
from engram.errors import RunStopped
from engram.gateway.keys import read_keys
from engram.runner.cluster import check_address
from engram.settings import Settings
from engram.store.writer import Writer
from engram.studies.arms import lay_out_banks
from engram.studies.creation import check_prices
from engram.studies.driver import Driver
from engram.studies.requirements import versions_here


def check_before_start(settings: Settings, *, trusted: bool) -> tuple[Settings, dict[str, str]]:
    """The settings with the sandbox that this machine can give, and the keys."""
    keys = read_keys(settings.roles.values(), os.environ)
    check_prices(settings)
    versions_here(settings)
    if settings.cluster is not None:
        check_address(settings.cluster)  # its nodes prove their own sandboxes
    else:
        asked = settings.sandbox if "sandbox" in settings.model_fields_set else None
        settings = settings.model_copy(update={"sandbox": choose_sandbox(asked, trusted=trusted)})
    return settings, keys


def drive(writer: Writer, keys: dict[str, str]) -> None:
    out, run = console(), writer.run
    folder = shlex.quote(str(run.path))
    if run.manifest.is_calibration:
        out.print(
            SERIES_CALIBRATION if run.manifest.study == "memory" else CALIBRATION, end="\n\n", soft_wrap=True
        )
    out.print(describe(run), soft_wrap=True)
    driver = Driver(writer, keys, lambda text: out.print(text, soft_wrap=True))
    progress = driver.progress
    driver.results.on_row = lambda row: driver.tell(row_line(row, progress))
    try:
        with live_view(out, writer, progress):
            driver.drive()
    except RunStopped as stop:
        print_summary(out, driver.results.rows.values(), progress)
        cap = run.manifest.settings.max_cost
        more = " --max-cost USD" if cap is not None and writer.spent_usd >= cap else ""
        raise RunStopped(f"{stop}\nTo go on: engram resume {folder}{more}") from None
    print_summary(out, driver.results.rows.values(), progress)
    lay_out_banks(writer)
    tell_of_made_bank(run)
    if run.manifest.study == "evaluate":
        write_report(run)
    elif progress.slots:
        driver.tell(f"The table is {run.results_path}. For the report: engram report {folder}")
