"""Telling a hard bounce from everything else that comes back."""

import re

from listd.letters import CRLF, Header

PARAMETER = re.compile(r';\s*([\w-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;\s]*))')


def _media_type(header: Header) -> str:
    return header["content-type"].partition(";")[0].strip().lower()


def is_hard_bounce(raw: bytes) -> bool:
    report = Header(raw)
    parameters = {
        key.lower(): quoted or bare for key, quoted, bare in PARAMETER.findall(report["content-type"])
    }
    if _media_type(report) != "multipart/report" or not parameters.get("boundary"):
        return False
    fence = rb"\r\n--" + re.escape(parameters["boundary"].encode())
    inside = re.split(fence + rb"--[ \t]*\r\n", CRLF + report.body)[0]
    parts = map(Header, re.split(fence + rb"[ \t]*\r\n", inside)[1:])
    return any(
        group["action"].lower() == "failed" and group["status"].startswith("5.")
        for part in parts
        if _media_type(part) == "message/delivery-status"
        for group in map(Header, re.split(rb"(?:\r\n){2,}", part.body.lstrip(CRLF)))
    )
