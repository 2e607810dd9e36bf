# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""Keeps the cards and their entries in step.

The counter gives each amendment a new serial, and the bridge changes texts but never serials. So the
office can tell what is new by the serials that it has taken, and the bridge has nothing to remember.
"""

import sys
from pathlib import Path

from registry.cards import SLOTS, CardFile, Field, stub_of
from registry.line import call_office
from registry.papers import CLERK


def run_bridge(folder: Path) -> int:
    file = CardFile(folder)
    with file.locked() as cards:
        sent = {number: card for number, card in cards.items() if len(card) == len(SLOTS)}
    try:
        shown = call_office("/cards", {"cards": sent}, CLERK)["cards"]
    except OSError as trouble:
        print(trouble, file=sys.stderr)
        return 1
    with file.locked() as cards:
        for key, texts in shown.items():
            if texts is None:
                cards[int(key)] = stub_of(cards[int(key)])
                continue
            card = cards[int(key)]
            for slot, text in texts.items():
                if card[slot].serial == sent[int(key)][slot].serial:
                    card[slot] = Field(card[slot].serial, text)
        file.write(cards)
    return 0
