"""Starting a run of tasks. All is checked before a folder is made or a model is called."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from engram.cli.choices import Choices
from engram.cli.common import console
from engram.cli.driving import check_before_start, drive
from engram.cli.views import counted, printable
from engram.files import scratch_folder
from engram.settings import BASELINE, PLACEBO
from engram.store.manifest import Contrast
from engram.studies import arms
from engram.studies.creation import check_free, check_tasks, default_folder, new_manifest, new_run, task_entry
from engram.tasks.catalogue import is_shipped, select
from engram.tasks.task import Task

_MOST_WARNINGS = 10


def say(text: str) -> None:
    console().print(printable(text), soft_wrap=True)


def start(study: Literal["run", "evaluate"], choices: Choices) -> None:
    sources = arms.name_banks(choices.banks)
    settings = choices.settings.model_copy(
        update={"banks": {arm: str(path.resolve()) for arm, path in sources.items()}}
    )
    tasks = select(settings.tasks)
    check_tasks(tasks, settings)
    out = choices.out or default_folder()
    check_free(out)
    with scratch_folder() as scratch:
        banks = take_banks(sources, tasks, {}, scratch)
        trusted = settings.agent == "reference" and all(map(is_shipped, tasks))
        settings, keys = check_before_start(settings, trusted=trusted)
        with new_run(out) as writer:
            entries = {arm: bank.entry(writer.objects) for arm, bank in banks.items()}
            if settings.placebo:
                entries[PLACEBO] = arms.placebo_entry(
                    entries, next(iter(banks)), settings.seed, writer.objects
                )
            manifest = new_manifest(study, settings, [task_entry(task, writer.objects) for task in tasks])
            primary = next((Contrast(arm=a, versus=BASELINE, metric="coding_seconds") for a in banks), None)
            update = {"arms": [BASELINE, *entries], "banks": entries, "primary": primary}
            writer.save_manifest(manifest.model_copy(update=update))
            arms.lay_out_banks(writer)
            drive(writer, keys)


def take_banks(
    sources: dict[str, Path], tasks: Sequence[Task], waivers: dict[str, str], scratch: Path
) -> dict[str, arms.AuditedBank]:
    copies = {arm: arms.copy_of(source, scratch / arm) for arm, source in sources.items()}
    if not copies:
        return {}
    from engram.audit.api import Protected

    protected = Protected(tasks)
    banks = {}
    for arm, copy in copies.items():
        say(f"Bank {arm}: {counted(len(copy.skills), 'skill')} from {sources[arm]}.")
        for warning in copy.warnings[:_MOST_WARNINGS]:
            say(f"  Warning: {warning}")
        if len(copy.warnings) > _MOST_WARNINGS:
            say(f"  And {counted(len(copy.warnings) - _MOST_WARNINGS, 'more skill')} with warnings.")
        audit = arms.audit_bank(copy, sources[arm], protected, waivers)
        if audit.verdict == "reject":
            raise arms.refusal(sources[arm], audit.summary())
        say(audit.summary() if audit.verdict == "review" else f"  Audit: pass. {audit.headline()}")
        banks[arm] = arms.AuditedBank(copy, audit, arms.recorded_cost(sources[arm]))
    return banks
