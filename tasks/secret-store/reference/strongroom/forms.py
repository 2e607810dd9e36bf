"""What a well-formed request looks like."""

import json
import re
from typing import Any

Form = dict[str, Any]
SEGMENT = "[a-z0-9_-]{1,40}"
LARGEST = 2**31
# A field in brackets may be left out.
SIGNATURES = {
    "init": "",
    "put": "path value [expect]",
    "put-all": "items",
    "get": "path [version]",
    "destroy": "path version",
    "list": "folder",
    "grant": "name scope [ttl]",
    "revoke": "name",
    "rescope": "name scope",
    "rotate": "[grace]",
    "verify": "",
    "move": "from to",
    "rekey": "",
    "adopt": "file",
}


class Refused(Exception):
    """Its argument is the refusal word."""


def insist(condition: object, otherwise: str) -> None:
    if not condition:
        raise Refused(otherwise)


def covers(folder: str, path: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def fits(field: str, given: object) -> bool:
    match field, given:
        case (("value" | "file" | "op" | "token"), str()) | ("folder", ""):
            return True
        case (("path" | "from" | "to" | "folder"), str(path)):
            return bool(re.fullmatch(f"{SEGMENT}(/{SEGMENT}){{0,7}}", path))
        case "name", str(name):
            return bool(re.fullmatch(SEGMENT, name))
        case (("version" | "expect" | "ttl" | "grace"), int(number)):
            return number is not True and number is not False and 0 <= number <= LARGEST
        case "rights", [_, *_] as rights:
            return all(right in ("read", "write", "share") for right in rights)
        case "scope", dict(scope):
            return all(fits("folder", folder) and fits("rights", scope[folder]) for folder in scope)
        case "items", [_, *_] as items:
            return all(filled_in(item, SIGNATURES["put"]) for item in items)
    return False


def filled_in(form: object, signature: str) -> bool:
    if not isinstance(form, dict):
        return False
    wanted = [word.strip("[]") for word in signature.split() if word[0] != "[" or word[1:-1] in form]
    return all(fits(field, form.get(field)) for field in wanted)


def understand(text: bytes) -> Form:
    try:
        form: Form = json.loads(text)
    except (ValueError, RecursionError):
        raise Refused("malformed") from None
    insist(filled_in(form, "op token") and form["op"] in SIGNATURES, "malformed")
    insist(filled_in(form, SIGNATURES[form["op"]]), "malformed")
    if form["op"] == "init":
        insist(len(form["token"]) >= 16, "malformed")
    if form["op"] == "move":
        insist(not covers(*sorted((form["from"], form["to"]))), "malformed")
    return form
