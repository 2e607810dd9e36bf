"""Starting a run of tasks. All is checked before a folder is made or a model is called."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from engram.banks.bank import load_bank
from engram.cli.choices import Choices
from engram.cli.common import say
from engram.cli.driving import check_before_start, drive
from engram.cli.views import counted
from engram.errors import InputError
from engram.files import remove, scratch_folder
from engram.settings import BASELINE, PLACEBO, Settings
from engram.store.keys import LEARNING_ARM
from engram.store.manifest import Contrast, Manifest
from engram.store.objects import Objects, hash_folder
from engram.studies import arms
from engram.studies.creation import (
    check_free,
    check_prices,
    check_tasks,
    default_folder,
    new_manifest,
    new_run,
    task_entry,
)
from engram.studies.making import BUILTIN, EVOLVED, Making, made_arm
from engram.tasks.catalogue import is_shipped, select
from engram.tasks.task import Task

Study = Literal["run", "evaluate"]
_MOST_WARNINGS = 10


def start(study: Study, choices: Choices) -> None:
    sources = arms.name_banks(choices.banks, reserved=[EVOLVED] if choices.settings.evolve else [])
    settings = _settle(study, choices.settings, sources)
    tasks = _choose_tasks(study, settings)
    check_tasks(tasks, settings)
    out = choices.out or default_folder()
    check_free(out)
    for kind, folders in (("bank", list(sources.values())), ("task", [task.path for task in tasks])):
        for folder in folders:
            if out.resolve().is_relative_to(folder.resolve()):
                raise InputError(
                    f"The run {out} would lie inside the {kind} {folder}. Name an --out outside it."
                )
    waivers = read_waivers(choices.waivers)
    with scratch_folder() as scratch:
        banks = _take_banks(sources, tasks, settings, waivers, scratch / "banks")

        def manifest_in(objects: Objects) -> Manifest:
            manifest = new_manifest(study, settings, [task_entry(task, objects) for task in tasks])
            for arm in banks:
                objects.put_folder(scratch / "banks" / arm)
            entries = {arm: bank.entry(arms.recorded_cost(sources[arm])) for arm, bank in banks.items()}
            return _with_arms(manifest.model_copy(update={"banks": entries}), choices, waivers, objects)

        if choices.dry_run:
            from engram.studies.plan import describe_plan

            check_prices(settings)
            say(describe_plan(manifest_in(Objects(scratch / "objects", durable=False))))
            return
        trusted = settings.agent == "reference" and all(map(is_shipped, tasks))
        settings, keys = check_before_start(settings, trusted=trusted)
        with new_run(out) as writer:
            writer.save_manifest(manifest_in(writer.objects))
            for arm, bank in banks.items():
                arms.save_audit(writer, arm, bank.audit)
            remove(scratch)
            drive(writer, keys)


def read_waivers(path: Path | None) -> dict[str, str]:
    if path is None:
        return {}
    from engram.audit import waivers

    return waivers.read_waivers(path)


def _settle(study: Study, settings: Settings, sources: dict[str, Path]) -> Settings:
    update: dict[str, object] = {"banks": {arm: str(path.resolve()) for arm, path in sources.items()}}
    if study == "run" and not sources and settings.evolve is None:
        for name in ("placebo", "preload_skills", "point_at_skills"):
            if getattr(settings, name):
                raise InputError(f"--{name.replace('_', '-')} needs a bank. Add --bank DIR or --evolve.")
    elif settings.evolve == BUILTIN or not (sources or settings.evolve is not None):
        if settings.agent == "reference":
            raise InputError(
                "A bank is distilled from a model's work, and the reference agent has none. "
                "Add --model openai:NAME or anthropic:NAME, or name a --bank."
            )
        distiller = settings.roles.get("distiller") or settings.roles.get("agent")
        if distiller is None:
            raise InputError("The distiller needs a model. Give [roles.distiller] one in the --config file.")
        update["roles"] = settings.roles | {"distiller": distiller}
    elif settings.evolve is not None:
        from engram.studies.evolve.command import check_command

        check_command(settings.evolve)
    if "tasks" not in settings.model_fields_set and study == "evaluate":
        update["tasks"] = "transfer" if sources and not settings.evolve else "all"
    return settings.model_copy(update=update)


def _choose_tasks(study: Study, settings: Settings) -> list[Task]:
    tasks = select(settings.tasks)
    transfer = [task for task in tasks if task.split == "transfer"]
    if study == "evaluate" and not transfer:
        raise InputError(f"--tasks {settings.tasks} names no transfer task to test a bank on.")
    if study == "evaluate" and settings.banks and not settings.evolve:
        if len(transfer) < len(tasks):
            say("With --bank there is nothing to learn, so the learning tasks are left out.")
        return transfer
    if (study == "evaluate" or settings.evolve) and len(transfer) == len(tasks):
        raise InputError(f"--tasks {settings.tasks} names no learning task to make a bank from.")
    return tasks


def _take_banks(
    sources: dict[str, Path], tasks: Sequence[Task], settings: Settings, waivers: dict[str, str], into: Path
) -> dict[str, arms.AuditedBank]:
    copies = {arm: arms.copy_of(source, into / arm) for arm, source in sources.items()}
    if not copies:
        return {}
    from engram.audit.api import Protected

    protected = Protected(tasks)
    banks = {}
    for arm, copy in copies.items():
        arms.check_preload(copy, sources[arm], settings)
        say(f"Bank {arm}: {counted(len(copy.skills), 'skill')} from {sources[arm]}.")
        for warning in copy.warnings[:_MOST_WARNINGS]:
            say(f"  Warning: {warning}")
        if len(copy.warnings) > _MOST_WARNINGS:
            say(f"  And {counted(len(copy.warnings) - _MOST_WARNINGS, 'more skill')} with warnings.")
        shown_as = sources[arm].parent if load_bank(sources[arm]).is_one_skill else sources[arm]
        audit = arms.audit_bank(copy, protected, waivers, {copy.path: shown_as})
        if audit.verdict == "reject":
            raise arms.refusal(sources[arm], audit.summary())
        say(audit.summary() if audit.verdict == "review" else f"  Audit: pass. {audit.headline()}")
        banks[arm] = arms.AuditedBank(hash_folder(copy.path), copy.names, audit)
    return banks


def _with_arms(manifest: Manifest, choices: Choices, waivers: dict[str, str], objects: Objects) -> Manifest:
    settings, banks, made = manifest.settings, dict(manifest.banks), made_arm(manifest)
    names = [*filter(None, [made]), *banks]
    update: dict[str, object] = {"arms": [BASELINE, *names, *[PLACEBO] * settings.placebo]}
    transfer = [task for task in manifest.tasks if task.split == "transfer"]
    if made:
        making = Making(
            protected=transfer or [task_entry(task, objects) for task in select("transfer")],
            waivers=waivers,
            evolve_folder=str(Path.cwd()),
            evolve_minutes=choices.evolve_minutes,
        )
        update["study_settings"] = making.model_dump(mode="json")
    elif settings.placebo:
        banks[PLACEBO] = arms.placebo_entry(banks, names[0], settings.seed, objects)
    if made and not transfer:
        update["arms"] = [LEARNING_ARM]
    elif names:
        update["primary"] = Contrast(arm=names[0], versus=BASELINE, metric="coding_seconds")
    return manifest.model_copy(update=update | {"banks": banks})
