"""The facts that are kept. Each has an `id` within its kind."""

from dataclasses import dataclass, field


@dataclass
class Site:
    id: str
    sizes: str
    sensors: bool = False
    used: bool = False
    wrong_codes: list[float] = field(default_factory=list)
    openings: int = 0


@dataclass
class Key:
    id: str
    carrier: str | None = None  # None for a kiosk
    sites: list[str] | None = None  # None for everywhere
    above: str | None = None
    dies: float = float("inf")
    digest: str = ""
    old_digest: str = ""
    old_until: float = 0


@dataclass
class Parcel:
    carrier: str
    name: str
    site: str
    door: int
    step: str = "reserve"  # the last verb that moved it on: reserve, deposit, enter or recall
    hold: str = ""
    holder: str = ""
    until: int = 0
    hold_limit: int = 0
    code: str | None = None
    deadline: int | None = None
    opening: int | None = None  # None if no sensor watched that step

    @property
    def id(self) -> str:
        return f"{self.carrier}/{self.name}"


@dataclass
class Door:
    site: str
    number: int
    last_parcel: str = ""  # the one for which it was last opened
    openings: list[int] = field(default_factory=list)

    @property
    def id(self) -> str:
        return f"{self.site}/{self.number}"


@dataclass(order=True)
class Report:
    boot: int
    seq: int
    site: str
    door: int
    opening: int
    sees: str

    @property
    def id(self) -> str:
        return f"{self.site}/{self.boot}/{self.seq}"


Fact = Site | Key | Parcel | Door | Report
KINDS = {kind.__name__: kind for kind in (Site, Key, Parcel, Door, Report)}
