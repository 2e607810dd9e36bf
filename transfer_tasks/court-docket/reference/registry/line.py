# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""Calls from the mirror and the bridge to the office."""

from plumbing import call_http, peer_address
from registry.papers import Item


def call_office(target: str, content: Item, caller: str | None = None) -> Item:
    """Raises OSError unless the office answered well."""
    headers = {"X-User": caller} if caller else {}
    response = call_http(peer_address("office"), "POST", target, content, headers, timeout=120)
    if response.status != 200:
        raise ConnectionError(f"the office answered {response.status}")
    return dict(response.json())
