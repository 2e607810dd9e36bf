"""A gateway with one route to a loopback provider."""

import tempfile
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import aiohttp

from engram.gateway.route import Route
from engram.gateway.server import Gateway
from tests.provider import APIS, Provider

KEY = "sk-the-real-key-0123456789"
PATH_OF = {api: path for path, api in APIS.items()}


@dataclass
class Served:
    provider: Provider
    route: Route
    events: list

    def of_type(self, kind):
        return [event for event in self.events if event.type == kind]

    @property
    def calls(self):
        return self.of_type("model_call")

    async def send(self, path, method="POST", **options):
        async with (
            aiohttp.ClientSession(connector=aiohttp.UnixConnector(str(self.route.socket))) as session,
            session.request(method, f"http://gateway{path}", **options) as response,
        ):
            return response.status, await response.text()

    async def post(self, api="chat", stream=False, **fields):
        hello = {"input" if api == "responses" else "messages": [{"role": "user", "content": "Hello"}]}
        body = {"model": self.route.endpoint.name, "stream": stream, **hello, **fields}
        return await self.send(PATH_OF[api], json=body)


@asynccontextmanager
async def serve(script, provider="openai", *, role="agent", slot=None, admit=None, inspect=None, **fields):
    """`script` may be a Provider that is not yet started. `fields` are the endpoint's."""
    events = []
    upstream = script if isinstance(script, Provider) else Provider(script, key=KEY, strict=True)
    with upstream, tempfile.TemporaryDirectory() as folder:
        endpoint = upstream.endpoint(f"{provider}:test-model", api_key_env="TEST_KEY")
        endpoint = endpoint.model_copy(update=fields)
        async with (
            Gateway({"TEST_KEY": KEY}, slot) as gateway,
            gateway.route(endpoint, role, events.append, Path(folder, "s"), admit, inspect) as route,
        ):
            yield Served(upstream, route, events)
