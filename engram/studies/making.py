"""What a run that makes its own bank records about that, and how far it is."""

from pydantic import Field

from engram.events import Record
from engram.settings import PositiveFloat
from engram.store.keys import learns
from engram.store.manifest import BankEntry, Manifest, TaskEntry

DISTILLED, EVOLVED = "distilled", "evolved"
BUILTIN = "builtin"


class Making(Record):
    """The manifest's `study_settings`."""

    protected: list[TaskEntry]  # the tasks that the bank is audited against
    waivers: dict[str, str] = Field(default_factory=dict)  # reasons by key
    evolve_folder: str = "."  # where the command runs
    evolve_minutes: PositiveFloat = 60
    # For `engram distill` alone:
    sources: dict[str, str] = Field(default_factory=dict)  # each trajectory's stored experience
    sources_cost_usd: float | None = 0
    out: str | None = None

    @classmethod
    def of(cls, manifest: Manifest) -> "Making":
        return cls.model_validate(manifest.study_settings)


def made_arm(manifest: Manifest) -> str | None:
    if manifest.study == "distill" or learns(manifest):
        return EVOLVED if manifest.settings.evolve else DISTILLED
    return None


def made_bank(manifest: Manifest) -> BankEntry | None:
    """It is in the manifest from the moment that it is frozen."""
    return manifest.banks.get(made_arm(manifest) or "")


def awaits_bank(manifest: Manifest) -> bool:
    return made_arm(manifest) is not None and made_bank(manifest) is None


def is_rejected(manifest: Manifest) -> bool:
    """The bank that the run made leaks, or is empty, so the run goes no further."""
    bank = made_bank(manifest)
    return bank is not None and (bank.audit == "reject" or not bank.skills)
