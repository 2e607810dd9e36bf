# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""What the two ends of the relay agree on."""

from bloodbank.fields import Fields, Json, require
from bloodbank.storage import Store

BANK = "the bank"  # no fridge can have this name
TRUST_SECONDS = 4 * 3600


def is_news(db: Store, patient: Json) -> bool:
    known = db.find("patients", patient["id"])
    return not known or known["recorded"] < patient["recorded"]


def opened(request: Fields, reader: str) -> Json:
    letter = Fields(request.raw.get("letter"))
    require(letter.has("to"))
    require(letter.raw["to"] == reader, "conflict")
    return letter.raw
