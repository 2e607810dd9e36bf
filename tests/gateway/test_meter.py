import json

import anthropic
import httpx2
import openai
import pytest

from engram.events import Usage
from engram.gateway.answers import read_answer
from engram.settings import Price
from tests.gateway.routes import KEY, serve
from tests.provider import Fault, Reply, Tokens, bash

every_api = pytest.mark.parametrize("api", ["chat", "responses", "messages"])
streamed_or_not = pytest.mark.parametrize("stream", [False, True])


def sse(*events):
    return "".join(f"data: {json.dumps(event)}\r\n\r\n" for event in events).encode()


@every_api
@streamed_or_not
async def test_cached_input_is_counted_once_and_streamed_output_is_not_added_up(api, stream):
    async with serve(
        [Reply("Hi", tokens=Tokens(100, 7, 40))], price=Price(input=10, output=100, cache_read=1)
    ) as s:
        status, _ = await s.post(api, stream)
        (call,) = s.calls
    assert status == 200
    assert (call.usage.context_tokens, call.usage.cache_read_tokens, call.usage.output_tokens) == (100, 40, 7)
    assert call.cost_usd == pytest.approx((60 * 10 + 40 * 1 + 7 * 100) / 1e6)
    assert (call.role, call.model, call.error, call.waits) == ("agent", "openai:test-model", None, [])


def test_a_stream_that_repeats_all_its_usage_at_the_end():
    usage = {"input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 1}
    for end in (usage, {"input_tokens": 0, "cache_read_input_tokens": None}):
        body = sse(
            {"type": "message_start", "message": {"usage": usage}},
            {"type": "message_delta", "usage": end | {"output_tokens": 7}},
            {"type": "message_stop"},
        )
        assert read_answer("messages", body).usage == Usage(
            context_tokens=100, output_tokens=7, cache_read_tokens=40
        )


def test_a_stream_with_a_garbled_event_is_not_whole():
    end = sse({"choices": [{"finish_reason": "stop"}]}) + b"data: [DONE]\n\n"
    assert read_answer("chat", b": a comment\n\n" + end).whole
    assert not read_answer("chat", b'data: {"choi\n\n' + end).whole


def test_a_stream_that_never_gives_its_final_output_has_unknown_usage():
    start = {"type": "message_start", "message": {"usage": {"input_tokens": 60, "output_tokens": 1}}}
    answer = read_answer("messages", sse(start, {"type": "message_stop"}))
    assert answer.whole and answer.usage is None


@pytest.mark.parametrize(
    ("usage", "expected"),
    [
        ({"prompt_tokens": 0, "completion_tokens": 0}, None),
        ({"prompt_tokens": "many", "completion_tokens": 3}, None),
        (
            {"prompt_tokens": 10, "completion_tokens": 3, "total_tokens": 63},
            Usage(context_tokens=10, output_tokens=53),
        ),
    ],
)
def test_odd_usage_from_compatible_servers(usage, expected):
    assert read_answer("chat", json.dumps({"choices": [{}], "usage": usage}).encode()).usage == expected


async def test_a_resumed_thread_is_two_calls_of_100_whatever_its_agent_adds_up():
    async with serve([Reply("Hi", tokens=Tokens(100, 5))]) as s:
        await s.post("responses", True)
        await s.post("responses", True, previous_response_id="resp_1")
    assert [call.usage.context_tokens for call in s.calls] == [100, 100]


@every_api
@streamed_or_not
async def test_missing_usage_is_unknown_and_flagged(api, stream):
    async with serve([Reply("Hi", report_usage=False)], price=Price(input=1, output=1)) as s:
        await s.post(api, stream)
        await s.post(api, stream)
    assert [(call.usage, call.cost_usd, call.error) for call in s.calls] == [(None, None, None)] * 2
    assert [notice.kind for notice in s.of_type("notice")] == ["missing_usage"]


async def test_the_official_sdks_read_every_protocol_and_the_count_equals_the_bill():
    hello = [{"role": "user", "content": "Hello"}]
    async with (
        serve([Reply("Hi there", [bash("ls")], thinking="Hmm, well.")]) as s,
        httpx2.AsyncClient(transport=httpx2.AsyncHTTPTransport(uds=str(s.route.socket))) as http,
    ):
        options = {"api_key": "none", "http_client": http, "_strict_response_validation": True}
        gpt = openai.AsyncOpenAI(base_url="http://gateway/v1", **options)
        claude = anthropic.AsyncAnthropic(base_url="http://gateway", **options)
        chat = {"model": "test-model", "messages": hello}
        async with gpt.chat.completions.stream(**chat) as stream:
            completions = [await stream.get_final_completion(), await gpt.chat.completions.create(**chat)]
        async with gpt.responses.stream(model="test-model", input="Hello") as stream:
            responses = [await stream.get_final_response()]
        responses.append(await gpt.responses.create(model="test-model", input="Hello"))
        async with claude.messages.stream(max_tokens=99, **chat) as stream:
            messages = [
                await stream.get_final_message(),
                await claude.messages.create(max_tokens=99, **chat),
            ]
        assert (await claude.messages.count_tokens(**chat)).input_tokens > 0
    ls = '{"command": "ls"}'
    for said in (completion.choices[0].message for completion in completions):
        assert (said.content, said.tool_calls[0].function.arguments) == ("Hi there", ls)
    assert [(r.output_text, r.output[-1].arguments) for r in responses] == [("Hi there", ls)] * 2
    assert [(m.content[1].text, m.content[2].input) for m in messages] == [
        ("Hi there", {"command": "ls"})
    ] * 2
    assert len(s.calls) == 6
    assert Tokens.counted(s.events) == s.provider.billed
    assert s.provider.billed.cache_write_tokens > 0


async def test_usage_is_asked_for_and_a_client_that_did_not_ask_does_not_see_it():
    async with serve([Reply("Hi")]) as s:
        _, unasked = await s.post("chat", True, stream_options={"include_usage": False})
        _, asked = await s.post("chat", True, stream_options={"include_usage": True})
    assert all(call.usage for call in s.calls)
    assert "prompt_tokens" in asked and "prompt_tokens" not in unasked
    assert unasked.endswith("data: [DONE]\n\n")


async def test_query_beta_headers_and_parameters_go_up_and_the_clients_key_does_not():
    seen = []
    async with serve([Reply("Hi")], "anthropic", parameters={"temperature": 0.5}, inspect=seen.append) as s:
        body = b'{"model": "test-model", "messages": [{"role": "user", "content": "Hello"}]}'
        headers = [("anthropic-beta", "a"), ("anthropic-beta", "b"), ("x-api-key", "fake"), ("cookie", "c")]
        status, _ = await s.send("/v1/messages?beta=true", data=body, headers=headers)
    (request,) = s.provider.requests
    assert (status, request.query, request.body["temperature"], seen) == (200, "beta=true", 0.5, [body])
    assert (request.headers["anthropic-beta"], request.headers["x-api-key"]) == ("a,b", KEY)
    assert "cookie" not in request.headers


@pytest.mark.parametrize("answer", [Reply(f"It is {KEY}"), Fault(400, f"Bad: {KEY}"), Fault.bad_key(KEY)])
async def test_the_key_reaches_no_reply_event_or_error(answer):
    async with serve([answer]) as s:
        _, text = await s.post()
    failure = s.route.failure.result() if s.route.failure.done() else ""
    assert "[key]" in f"{text} {failure}"
    assert KEY not in f"{text} {s.events} {failure}"


async def test_nothing_else_is_forwarded_and_a_bad_request_does_not_end_the_route():
    async with serve([Reply("Hi")]) as s:
        for method, path in [
            ("POST", "/v1/embeddings"),
            ("POST", "/v1/messages/batches"),
            ("GET", "/v1/responses"),
        ]:
            assert (await s.send(path, method, json={"model": "test-model"}))[0] == 404
        for body in [b"", b"[]", b"{}", b'{"model": 3}', b'{"model": "\xff"}', b'{"a":' + b"[" * 100_000]:
            assert (await s.send("/v1/responses", data=body))[0] == 400
        assert (await s.post("responses", background=True))[0] == 400
        assert s.provider.requests == []
        assert (await s.post())[0] == 200


async def test_another_model_is_recorded_by_its_name_and_refused_where_it_would_escape_the_price():
    async with serve([Reply("Hi")]) as s:
        await s.post(model="larger")
    assert [(call.model, call.cost_usd) for call in s.calls] == [("openai:larger", None)]
    async with serve([Reply("Hi")], price=Price(input=1, output=1)) as s:
        status, text = await s.post(model="larger")
    assert (status, s.provider.requests) == (400, [])
    assert "no known price" in text and s.of_type("notice")[0].kind == "unpriced_model"


async def test_a_request_of_several_megabytes_passes():
    async with serve([Reply("Hi")]) as s:
        assert (await s.post(messages=[{"role": "user", "content": "x" * 3_000_000}]))[0] == 200
    assert s.calls[0].usage.context_tokens > 750_000
