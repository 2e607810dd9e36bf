"""What a provider's error means, and how long to wait before the next try."""

import random
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Literal

from engram.gateway.answers import Json, object_at, parse_object

FIRST_BACK_OFF = 1.0
LONGEST_BACK_OFF = 60.0
LONGEST_RETRY_AFTER = 300.0

Kind = Literal["passing", "overflow", "request", "key", "access", "credit", "model", "address"]

_OVERFLOW = re.compile(
    r"context[ _](length|window|size|limit)|maximum (context|model|prompt) length|(prompt|input) is too long"
    r"|request_too_large|input token count.*exceeds|input tokens exceed|reduce the length of the messages",
    re.IGNORECASE,
)
_NO_CREDIT = re.compile(
    r"insufficient[ _](quota|credit|balance|funds)|credit balance|billing_(hard_limit|not_active|error)"
    r"|specified (\w+ )?API usage limits",
    re.IGNORECASE,
)
_BAD_KEY = re.compile(r"invalid_api_key|authentication_error|API key not valid|incorrect API key", re.I)
_NO_MODEL = re.compile(
    r"model_not_found|(invalid|unknown|not a valid) model|^model: \S+ \(not_found_error"
    r"|\bmodel\b\W+(\S+ )?(does not exist|not found|not exist)",
    re.IGNORECASE,
)
_BAD_REQUEST = re.compile(r"invalid_request|invalid_prompt|BadRequest|content_(filter|policy)")


@dataclass(frozen=True)
class Fault:
    kind: Kind
    text: str


def fault_of_status(status: int, body: bytes) -> Fault:
    document = parse_object(body)
    error = object_at(document, "error") or document
    text = describe(error) if error else body[:500].decode(errors="replace")
    return Fault(_kind(status, text), f"HTTP {status}: {text}")


def fault_in_answer(error: Json) -> Fault:
    """An error that came after the status 200, and so has no status of its own."""
    text, code = describe(error), error.get("code")
    guessed = 400 if _BAD_REQUEST.search(text) else 500
    return Fault(_kind(code if isinstance(code, int) and code >= 400 else guessed, text), text)


def describe(error: Json) -> str:
    message = str(error.get("message") or error.get("error") or error.get("detail") or error)[:1000]
    labels = ", ".join(str(error[key])[:100] for key in ("type", "code") if error.get(key))
    return (f"{message} ({labels})" if labels else message).encode(errors="replace").decode()


def is_overflow(status: int, text: str) -> bool:
    return status == 413 or (status != 429 and bool(_OVERFLOW.search(text)))


def _kind(status: int, text: str) -> Kind:
    if status == 402 or _NO_CREDIT.search(text):
        return "credit"
    if status == 401 or _BAD_KEY.search(text):
        return "key"
    if is_overflow(status, text):
        return "overflow"
    if status in (408, 409, 429) or status >= 500:
        return "passing"
    if _NO_MODEL.search(text):
        return "model"
    if status in (403, 407):
        return "access"
    return "address" if status in (404, 405) or status < 400 else "request"


def back_off(failed_tries: int, headers: Mapping[str, str]) -> float:
    """Seconds to wait: what the provider asks for, or else a doubling time with jitter."""
    asked = _retry_after(headers)
    if asked is not None and asked >= 0:
        return min(asked, LONGEST_RETRY_AFTER)
    doubled = FIRST_BACK_OFF * 2.0 ** min(failed_tries - 1, 30)
    return min(doubled, LONGEST_BACK_OFF) * random.uniform(0.75, 1)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError, OverflowError):
        moment = parsedate_to_datetime(headers["retry-after"])
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - time.time()
    return None
