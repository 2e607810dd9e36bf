"""What an audit found."""

import re
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from engram.audit.documents import Role, Unread
from engram.audit.scores import REJECT, REVIEW, VERDICTS, Verdict

AUDIT_FORMAT = 1
_LISTED = 20
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


@dataclass(frozen=True)
class Excerpt:
    first_line: int
    last_line: int
    text: str

    def holds(self, other: "Excerpt") -> bool:
        return self.first_line <= other.first_line and other.last_line <= self.last_line


@dataclass(frozen=True)
class Match:
    kind: Literal["code", "prose", "canary"]
    score: float
    suspect: Excerpt
    protected: Excerpt


@dataclass(frozen=True)
class Finding:
    """A pair of files. A waived finding keeps its verdict, and no longer counts towards the audit's."""

    suspect: str
    protected: str
    score: float
    verdict: Verdict
    role: Role = "file"  # what the protected file is
    key: str = ""  # of both files' content, for a waiver
    waived: str | None = None  # the waiver's reason
    suspect_task: str | None = None
    protected_task: str | None = None
    matches: tuple[Match, ...] = ()  # the evidence, best first; none for a pair that passes

    @property
    def strongest(self) -> float:
        """What sets the verdict: two programs that are unlike as wholes can still share a passage."""
        return max([self.score, *(match.score for match in self.matches if match.kind == "code")])

    def __str__(self) -> str:
        if not self.matches:
            return f"{self.suspect} and {self.protected} (score {self.score:.2f})"
        match = self.matches[0]
        suspect = f"{self.suspect}:{match.suspect.first_line}-{match.suspect.last_line}"
        protected = f"{self.protected}:{match.protected.first_line}-{match.protected.last_line}"
        what = {
            "code": "matches the code of",
            "prose": "repeats the words of",
            "canary": "holds the canary of",
        }
        wholes = f", {self.score:.2f} as whole programs" if self.strongest > self.score else ""
        outside = sum(not match.suspect.holds(other.suspect) for other in self.matches[1:])
        more = f", with {outside} more {'passage' if outside == 1 else 'passages'}" if outside else ""
        return f"{suspect} {what[match.kind]} {protected} (score {self.strongest:.2f}{wholes}){more}"


@dataclass(frozen=True)
class AuditResult:
    findings: list[Finding]  # strongest first
    unread: list[Unread] = field(default_factory=list)
    token_only: list[str] = field(default_factory=list)  # files with text that no grammar here covers
    suspect_files: int = 0
    protected_files: int = 0
    unused_waivers: list[str] = field(default_factory=list)
    task_overlap: dict[tuple[str, str], float] = field(default_factory=dict)  # of references, in a suite

    @property
    def verdict(self) -> Verdict:
        verdicts: list[Verdict] = [finding.verdict for finding in self.findings if not finding.waived]
        verdicts.append("review" if any(not file.waived for file in self.unread) else "pass")
        return max(verdicts, key=VERDICTS.index)

    def headline(self) -> str:
        counts = {
            "rejected": sum(f.verdict == "reject" and not f.waived for f in self.findings),
            "to review": sum(f.verdict == "review" and not f.waived for f in self.findings),
            "not read in full": sum(not file.waived for file in self.unread),
            "waived": sum(bool(f.waived) for f in self.findings) + sum(bool(f.waived) for f in self.unread),
        }
        found = (
            ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "no overlap found"
        )
        files = "file" if self.suspect_files == 1 else "files"
        return f"{self.suspect_files:,} {files} against {self.protected_files:,} protected: {found}."

    def summary(self) -> str:
        """Plain text, safe to print."""
        flagged = [finding for finding in self.findings if finding.verdict != "pass"]
        sections = {
            "Findings": [f"{f.verdict}  {f}{_note(f)}" for f in flagged if not f.waived],
            "Waived": [f"{f.verdict}  {f}{_note(f)}" for f in flagged if f.waived],
            "Not read in full": [f"{file}{_note(file)}" for file in self.unread],
            "Compared as plain tokens, for want of a grammar": self.token_only,
            "Waivers that match nothing": self.unused_waivers,
            "Pairs that pass": [str(finding) for finding in self.findings if finding.verdict == "pass"],
        }
        lines = [f"Audit: {self.verdict}. {self.headline()}"]
        for title, entries in sections.items():
            if entries:
                most = 3 if entries is self.token_only else _LISTED
                lines += ["", f"{title}:", *(f"  {entry}" for entry in entries[:most])]
                if len(entries) > most:
                    lines.append(f"  and {len(entries) - most:,} more, which the JSON lists")
        return _UNPRINTABLE.sub("?", "\n".join(lines))

    def to_json(self) -> dict[str, Any]:
        return {
            "format": AUDIT_FORMAT,
            "verdict": self.verdict,
            "thresholds": {"review": REVIEW, "reject": REJECT},
            "suspect_files": self.suspect_files,
            "protected_files": self.protected_files,
            "findings": [
                vars(f) | {"matches": [asdict(match) for match in f.matches]} for f in self.findings
            ],
            "unread": [asdict(file) for file in self.unread],
            "token_only": self.token_only,
            "unused_waivers": self.unused_waivers,
            "task_overlap": [
                {"tasks": list(pair), "score": score} for pair, score in self.task_overlap.items()
            ],
        }


def _note(entry: Finding | Unread) -> str:
    if entry.waived:
        return f"\n      waived: {entry.waived}"
    return f" [key {entry.key}]" if entry.key else ""
