"""A Chat Completions server that asks for so many shell steps of 2 KB, and notes when it was asked."""

import asyncio
import contextlib
import json
import random
import re
import threading
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from aiohttp import web

from engram.agents.builtin.prompts import SUMMARISE

STEP = re.compile(rb"step-(\d+)")


@dataclass
class Model:
    """It finds its place in the conversation's tail, so an answer takes it no longer as that grows."""

    steps: int
    seconds: float = 0
    last_command: str = "echo '{}' > result"
    fault_share: float = 0
    url: str = ""
    asked_at: list[float] = field(default_factory=list)  # for each shell step
    billed: Counter[str] = field(default_factory=Counter)
    faults: Counter[str] = field(default_factory=Counter)
    _chance: random.Random = field(default_factory=lambda: random.Random(0))

    @contextlib.contextmanager
    def serving(self) -> Iterator[None]:
        loop = asyncio.new_event_loop()
        app = web.Application(client_max_size=2**28)
        app.router.add_post("/v1/chat/completions", self._answer)
        runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
        loop.run_until_complete(runner.setup())
        loop.run_until_complete(web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start())
        self.url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
        threading.Thread(target=loop.run_forever, daemon=True).start()
        try:
            yield
        finally:
            asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
            loop.call_soon_threadsafe(loop.stop)

    async def _answer(self, request: web.Request) -> web.StreamResponse:
        body, asked_at = await request.read(), time.monotonic()
        if self._chance.random() < self.fault_share:
            return await self._fail(request)
        if self.seconds:
            await asyncio.sleep(self.seconds)
        tail = body[-12_000:]
        done = max(map(int, STEP.findall(tail)), default=0)
        message: dict[str, Any] = {"role": "assistant", "content": f"I am past step-{done}."}
        if done <= self.steps and SUMMARISE[:40].encode() not in tail:
            self.asked_at.append(asked_at)
            # The filler is in the output alone: printf pads to a width.
            command = f"printf 'step-{done + 1} %02000d' 0"
            if done == self.steps:
                command = f"{self.last_command} # step-{done + 1}"
            call = {"name": "bash", "arguments": json.dumps({"command": command})}
            calls = [{"index": 0, "id": f"call{done}", "type": "function", "function": call}]
            message = {"role": "assistant", "content": None, "tool_calls": calls}
        usage = {
            "prompt_tokens": len(body) // 4,
            "completion_tokens": 20,
            "total_tokens": len(body) // 4 + 20,
        }
        self.billed.update(usage)
        choice = {"index": 0, "finish_reason": "tool_calls" if "tool_calls" in message else "stop"}
        answer = {"id": "answer", "created": 0, "model": "script", "usage": usage}
        if not re.search(rb'"stream": ?true', body[:4000] + tail):
            return web.json_response(
                answer | {"object": "chat.completion", "choices": [choice | {"message": message}]}
            )
        chunk = answer | {"object": "chat.completion.chunk", "choices": [choice | {"delta": message}]}
        return web.Response(
            text=f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n", content_type="text/event-stream"
        )

    async def _fail(self, request: web.Request) -> web.StreamResponse:
        kind = self._chance.choice(["error", "rate limit", "stall"])
        self.faults[kind] += 1
        if kind == "stall":
            response = web.StreamResponse(headers={"content-type": "text/event-stream"})
            await response.prepare(request)
            await asyncio.Future()
        status, headers = (500, {}) if kind == "error" else (429, {"Retry-After": "2"})
        return web.json_response({"error": {"message": kind}}, status=status, headers=headers)
