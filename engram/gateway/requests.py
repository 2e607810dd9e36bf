"""A client's request, checked and made ready for the provider."""

from collections.abc import Mapping
from dataclasses import dataclass

import msgspec

from engram.gateway.answers import Api, parse_object
from engram.settings import Endpoint

COUNT_TOKENS = "/v1/messages/count_tokens"
PATHS: dict[str, Api] = {
    "/v1/chat/completions": "chat",
    "/v1/responses": "responses",
    "/v1/messages": "messages",
    COUNT_TOKENS: "messages",
}
_KEPT_HEADERS = (
    *("anthropic-version", "anthropic-beta", "openai-beta", "user-agent", "session_id", "session-id"),
    *("x-codex-beta-features", "x-openai-internal-codex-responses-lite"),  # they say how to read its body
)


class Rejected(Exception):
    """The gateway itself will not forward this request."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


@dataclass(frozen=True)
class Request:
    api: Api
    path: str
    query: str
    headers: dict[str, str]
    body: bytes
    model: str
    usage_added: bool  # the client did not ask for the usage chunk that its stream will have


def prepare(endpoint: Endpoint, path: str, query: str, headers: Mapping[str, str], body: bytes) -> Request:
    api = PATHS[path]
    if not endpoint.base_url and endpoint.provider == "openai" and api == "messages":
        raise Rejected(404, f"{endpoint.model} does not speak Anthropic Messages.")
    try:
        # Raw leaves the history as bytes: parsing it at each step would be most of the harness's time.
        fields = msgspec.json.decode(body, type=dict[str, msgspec.Raw])
        model = msgspec.json.decode(fields.get("model", b"null"), type=str)
    except (ValueError, RecursionError) as error:
        raise Rejected(400, f"The body must be a JSON object that names a model: {error}") from None
    if not 0 < len(model) <= 256:
        raise Rejected(400, "The model's name must have 1 to 256 characters.")

    def is_true(key: str) -> bool:
        return bytes(fields.get(key, b"")) == b"true"

    def put(key: str, value: object) -> None:
        fields[key] = msgspec.Raw(msgspec.json.encode(value))

    if model == endpoint.name and path != COUNT_TOKENS:
        for key, value in endpoint.parameters.items():
            if key not in ("model", "stream"):
                put(key, value)
    if is_true("background"):
        raise Rejected(400, "A background response reports no usage, so it cannot be metered.")
    usage_added = False
    if api == "chat" and is_true("stream"):
        options = parse_object(bytes(fields.get("stream_options", b"")))
        usage_added = options.get("include_usage") is not True
        put("stream_options", options | {"include_usage": True})
    kept: dict[str, str] = {}
    for name, text in headers.items():  # a header can come more than once
        if (name := name.lower()) in _KEPT_HEADERS and text.isascii():
            kept[name] = f"{kept[name]},{text}" if name in kept else text
    # Encoded anew, so that a repeated key cannot name one model here and another to the provider.
    return Request(api, path, query, kept, msgspec.json.encode(fields), model, usage_added)
