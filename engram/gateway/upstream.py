"""One try at the provider. Only this file touches the key."""

import asyncio
import ipaddress
import re
import urllib.request
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import aiohttp

from engram.gateway.requests import Request
from engram.settings import Endpoint

LARGEST_ANSWER = 128 * 2**20
_OWN_ADDRESS = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}
# An atomic group, since Python before 3.11.5 gets a possessive repeat of a group wrong.
_KEEP_ALIVE = re.compile(rb'(?>(?:\s|:[^\n]*+|event: ?ping|data: ?\{"type": ?"ping"\})*)')
# A shorter key is a placeholder such as "none", and hiding it would corrupt the code in an answer.
_SHORTEST_SECRET = 12


@dataclass
class Received:
    """What a try has brought so far. It is filled in place, so a cancelled try keeps its part."""

    status: int = 0
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytearray = field(default_factory=bytearray)
    broken: str | None = None  # why the body did not end as it should


class Upstream:
    def __init__(self, session: aiohttp.ClientSession, endpoint: Endpoint, key: str | None) -> None:
        self._session = session
        self._endpoint = endpoint
        self._key = key
        address = urlsplit(endpoint.base_url or _OWN_ADDRESS[endpoint.provider])
        # By each SDK's custom, an OpenAI base URL includes its version and an Anthropic one does not.
        path = address.path.rstrip("/")
        if not path or (endpoint.provider == "anthropic" and not path.endswith("/v1")):
            path += "/v1"
        self.address = f"{address.scheme}://{address.netloc.rpartition('@')[2]}{path}"
        self._query = address.query
        self._proxy = _proxy_for(address.scheme, address.hostname or "")

    async def send(self, request: Request, received: Received) -> None:
        seconds = self._endpoint.read_timeout_seconds
        query = "&".join(filter(None, (self._query, request.query)))
        url = self.address + request.path.removeprefix("/v1") + (f"?{query}" if query else "")
        try:
            async with (
                asyncio.timeout(seconds) as deadline,
                self._session.post(
                    url,
                    data=request.body,
                    headers=self._headers(request),
                    proxy=self._proxy,
                    allow_redirects=False,  # the key goes to the named address and nowhere else
                ) as response,
            ):
                received.status, received.headers = response.status, response.headers
                async for piece in response.content.iter_any():
                    received.body += piece
                    if len(received.body) > LARGEST_ANSWER:
                        received.broken = f"the answer passed {LARGEST_ANSWER >> 20} MB"
                        break
                    if not _KEEP_ALIVE.fullmatch(piece) and not deadline.expired():
                        deadline.reschedule(asyncio.get_running_loop().time() + seconds)
        except aiohttp.ClientHttpProxyError as error:  # its own text holds the proxy's password
            received.broken = f"the proxy answered HTTP {error.status}"
        except aiohttp.ClientError as error:
            received.broken = self._hide_key(f"{type(error).__name__}: {error}".encode()).decode()
        except TimeoutError:
            received.broken = f"the provider stalled: nothing came for {seconds:g} s"

    def body_of(self, received: Received) -> bytes:
        """Providers repeat a key in their errors, and a client must never see it."""
        if received.status == 200 and len(self._key or "") < _SHORTEST_SECRET:
            return bytes(received.body)
        return self._hide_key(bytes(received.body))

    def _hide_key(self, data: bytes) -> bytes:
        if not self._key or len(self._key) < 4:
            return data
        key = self._key.encode()
        return data.replace(key, b"[key]").replace(key.replace(b"/", rb"\/"), b"[key]")

    def _headers(self, request: Request) -> dict[str, str]:
        headers = request.headers | {"content-type": "application/json"}
        if request.api == "messages":
            headers.setdefault("anthropic-version", "2023-06-01")
            if self._key:
                headers["x-api-key"] = self._key
        # Compatible servers often take a bearer token for Messages too.
        if self._key and not (request.api == "messages" and "//api.anthropic.com/" in self.address):
            headers["authorization"] = f"Bearer {self._key}"
        return headers


def _proxy_for(scheme: str, host: str) -> str | None:
    """Looked up once. aiohttp's `trust_env` does it in a thread at each request, and reads ~/.netrc."""
    try:
        local = ipaddress.ip_address(host).is_loopback
    except ValueError:
        local = host == "localhost"
    if local or urllib.request.proxy_bypass(host):
        return None
    proxies = urllib.request.getproxies()
    proxy = proxies.get(scheme) or proxies.get("all")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy
