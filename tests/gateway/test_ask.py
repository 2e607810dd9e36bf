import pytest
from pydantic import BaseModel, Field

from engram.errors import RunStopped
from engram.gateway.ask import BadAnswer, ask, ask_for, parse_answer
from tests.gateway.routes import serve
from tests.provider import Fault, Reply, bash

each_provider = pytest.mark.parametrize("provider", ["openai", "anthropic"])


class Mark(BaseModel):
    score: int = Field(le=5)
    why: str = ""


@each_provider
@pytest.mark.parametrize("stream", [False, True])
async def test_ask_takes_nothing_from_the_environment(provider, stream, monkeypatch):
    for sdk in ("OPENAI", "ANTHROPIC"):
        monkeypatch.setenv(f"{sdk}_CUSTOM_HEADERS", "anthropic-beta: ambient\nopenai-beta: ambient")
        monkeypatch.setenv(f"{sdk}_BASE_URL", "http://127.0.0.1:1/ambient")
    async with serve(
        [Reply("<think>Hmm</think>\nFour.")], provider, stream=stream, max_output_tokens=50
    ) as s:
        assert await ask(s.route, "Be brief.", "2 + 2?") == "Four."
    (request,) = s.provider.requests
    assert (request.system, request.last.text, request.stream) == ("Be brief.", "2 + 2?", stream)
    assert request.body["max_tokens"] == 50 and "ambient" not in str(request.headers)


@pytest.mark.parametrize(
    "text",
    [
        '```json\n{"score": 4}\n```',
        '<think>Perhaps {"score": 1}</think>Here {it} is: {"score": 4}. Thanks!',
        'Perhaps {"score": 1}\n</think>\n{"score": 4}',
        '{"score": 4, "why": "it wrote </think>\nand ```"}',
    ],
)
def test_answers_as_models_write_them(text):
    assert parse_answer(text, Mark).score == 4


@pytest.mark.parametrize(
    "text",
    ["", '<think>{"score": 4}', '{"draft": {"score": 4}, "sco', "{" * 99_999, '{"a":' * 99_999],
    ids=range(5),
)
def test_what_is_not_an_answer(text):
    with pytest.raises(BadAnswer):
        parse_answer(text, Mark)


@each_provider
async def test_a_bad_answer_is_asked_for_again_with_the_error(provider):
    script = [Reply(calls=[bash("ls")]), Reply(), Reply('{"score": 9}'), Reply('{"score": 4}')]
    async with serve(script, provider) as s:
        assert await ask_for(s.route, "Judge.", "This.", Mark, tries=4) == Mark(score=4)
    assert "less than or equal to 5" in s.provider.requests[-1].last.text


@each_provider
async def test_the_ways_to_get_no_answer(provider):
    script = [
        Reply("No."),
        Reply("No."),
        Fault.overflow(),
        Fault(400, "Too long for the context window", midway="error"),
        Fault.bad_key(),
    ]
    async with serve(script, provider) as s:
        with pytest.raises(BadAnswer, match="2 tries"):
            await ask_for(s.route, "", "This.", Mark, tries=2)
        for _ in range(2):
            with pytest.raises(BadAnswer) as caught:
                await ask(s.route, "", "This.")
            assert caught.value.overflow
        with pytest.raises(RunStopped, match="valid key"):
            await ask_for(s.route, "", "This.", Mark)
    assert len(s.provider.requests) == 5
