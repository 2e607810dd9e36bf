"""Findings that a person has looked at and accepted."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, StringConstraints, ValidationError

from engram.audit.result import AuditResult
from engram.errors import InputError, explain
from engram.events import Record
from engram.files import read_toml


class _Waiver(Record):
    key: Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, min_length=1)]
    reason: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class _WaiverFile(Record):
    format: Literal[1] = 1
    waivers: list[_Waiver] = Field(default_factory=list)


def read_waivers(path: Path | str | None) -> dict[str, str]:
    """Reasons by key."""
    if path is None:
        return {}
    try:
        waivers = _WaiverFile.model_validate(read_toml(Path(path))).waivers
    except ValidationError as error:
        raise InputError(f"{path}: {explain(error)}. Each [[waivers]] has a key and a reason.") from None
    return {waiver.key: waiver.reason for waiver in waivers}


def waive(result: AuditResult, reasons: dict[str, str]) -> AuditResult:
    findings = [replace(f, waived=reasons[f.key]) if f.key in reasons else f for f in result.findings]
    unread = [replace(f, waived=reasons[f.key]) if f.key and f.key in reasons else f for f in result.unread]
    used = {finding.key for finding in findings} | {file.key for file in unread}
    return replace(
        result, findings=findings, unread=unread, unused_waivers=[k for k in reasons if k not in used]
    )
