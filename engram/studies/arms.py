"""From the banks that a user names to audited, frozen arms."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import NonNegativeFloat, ValidationError

from engram.agents.protocol import SKILLS
from engram.banks.bank import RECORD_FILE, Bank, load_bank
from engram.banks.placebo import write_placebo
from engram.banks.prompting import preloaded
from engram.errors import CheckFailed, InputError, explain
from engram.events import Record
from engram.files import read_text, remove, scratch_folder, write_atomically
from engram.gateway.prices import context_window
from engram.settings import BASELINE, PLACEBO, Settings
from engram.store.keys import LEARNING_ARM
from engram.store.manifest import BankEntry
from engram.store.objects import Objects, hash_folder
from engram.store.writer import Writer

if TYPE_CHECKING:
    from engram.audit.api import AuditResult, Protected

MOST_PRELOADED_CHARACTERS = 2**21
_ARM_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")


class BankRecord(Record):
    """What `engram distill` leaves in a bank. No agent sees it."""

    format: Literal[1] = 1
    making_cost_usd: NonNegativeFloat | None = None


@dataclass(frozen=True)
class AuditedBank:
    folder: str  # its hash
    skills: list[str]
    audit: "AuditResult"

    def entry(self, making_cost_usd: float | None) -> BankEntry:
        reasons = [finding.waived for finding in self.audit.findings] + [f.waived for f in self.audit.unread]
        return BankEntry(
            folder=self.folder,
            skills=self.skills,
            audit=self.audit.verdict,
            waived=[reason for reason in reasons if reason],
            making_cost_usd=making_cost_usd,
        )


def name_banks(given: Sequence[str], reserved: Iterable[str] = ()) -> dict[str, Path]:
    """Each is [NAME=]DIR. An arm with no name takes its folder's."""
    taken = {BASELINE, PLACEBO, LEARNING_ARM, *reserved}
    banks: dict[str, Path] = {}
    for text in given:
        name, named, folder = text.partition("=")
        if not named or Path(text).is_dir():
            folder = text
            name = re.sub(r"[^A-Za-z0-9._-]+", "-", Path(text).expanduser().resolve().name)
            name = name.strip("._-")[:64] or "bank"
        if not folder:
            raise InputError(f"--bank takes [NAME=]DIR, and {text!r} names no folder.")
        if not _ARM_NAME.fullmatch(name):
            raise InputError(f"--bank {text}: an arm's name is up to 64 letters, digits, dots and dashes.")
        if name.lower() in taken:
            raise InputError(f"--bank {text}: another arm is called {name}. Write --bank NAME={folder}.")
        taken.add(name.lower())
        banks[name] = Path(folder).expanduser()
    return banks


def copy_of(source: Path, target: Path) -> Bank:
    load_bank(source).copy_to(target)
    return load_bank(target)


def hash_of_copy(source: Path) -> str | None:
    """None for a folder that is no longer a bank."""
    with scratch_folder() as scratch:
        try:
            load_bank(source).copy_to(scratch)
        except InputError:
            return None
        return hash_folder(scratch)


def recorded_cost(source: Path) -> float | None:
    path = source / RECORD_FILE
    try:
        return BankRecord.model_validate_json(read_text(path)).making_cost_usd if path.exists() else None
    except ValidationError as error:
        raise InputError(f"{path}: {explain(error)}. Mend it, or remove it.") from None


def check_preload(copy: Bank, source: Path, settings: Settings) -> None:
    """A bank that cannot fit would end each trajectory of its arm at the first call."""
    if settings.preload_skills:
        window = context_window(agent) if (agent := settings.roles.get("agent")) else None
        most = min(MOST_PRELOADED_CHARACTERS, 3 * window if window else MOST_PRELOADED_CHARACTERS)
        if (size := len(preloaded(copy, SKILLS))) > most:
            raise InputError(
                f"The bank {source} is too long for --preload-skills: {size:,} characters, where this model "
                f"has room for {most:,}."
            )


def audit_bank(
    copy: Bank, protected: "Protected", waivers: Mapping[str, str], places: Mapping[Path, Path]
) -> "AuditResult":
    """It is the copy that is read, since agents get that. `places` gives copies the names that users know."""
    from engram.audit.api import audit_folder
    from engram.audit.waivers import waive

    def shown(path: str) -> str:
        for place, name in places.items():
            if Path(path).absolute().is_relative_to(place):
                return str(name / Path(path).absolute().relative_to(place))
        return path

    result = waive(audit_folder(copy.path, protected), dict(waivers))
    return replace(
        result,
        findings=[
            replace(f, suspect=shown(f.suspect), protected=shown(f.protected)) for f in result.findings
        ],
        unread=[replace(file, path=shown(file.path)) for file in result.unread],
        token_only=list(map(shown, result.token_only)),
    )


def refusal(bank: Path | str, summary: str) -> CheckFailed:
    return CheckFailed(
        f"The bank {bank} is rejected: it holds part of a task that it would be tested on.\n{summary}\n\n"
        "Take those passages out. If one is no leak, give its key and your reason in a --waivers file."
    )


def placebo_entry(banks: Mapping[str, BankEntry], twin_of: str, seed: int, objects: Objects) -> BankEntry:
    with scratch_folder() as scratch:
        objects.restore(banks[twin_of].folder, scratch / "bank")
        names = [name for bank in banks.values() for name in bank.skills]
        write_placebo(load_bank(scratch / "bank"), scratch / PLACEBO, seed, avoid=names)
        return BankEntry(
            folder=objects.put_folder(scratch / PLACEBO), skills=load_bank(scratch / PLACEBO).names
        )


def lay_out(objects: Objects, folder: str, target: Path) -> None:
    """A stored bank for people to read. The folder appears whole or not at all."""
    if not target.exists():
        draft = target.with_name(f".{target.name}.draft")
        remove(draft)
        objects.restore(folder, draft)
        draft.rename(target)


def lay_out_banks(writer: Writer) -> None:
    for arm, bank in writer.run.manifest.banks.items():
        lay_out(writer.objects, bank.folder, writer.run.path / "banks" / arm)


def save_audit(writer: Writer, arm: str, audit: "AuditResult") -> None:
    folder = writer.run.path / "audits"
    folder.mkdir(exist_ok=True)
    write_atomically(folder / f"{arm}.json", json.dumps(audit.to_json(), indent=2).encode())
    write_atomically(folder / f"{arm}.txt", audit.summary().encode(errors="replace"))
