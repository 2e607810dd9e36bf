import asyncio
import time
from contextlib import asynccontextmanager
from email.utils import formatdate

import pytest

from engram.errors import RunStopped
from engram.gateway import faults
from tests.gateway.routes import serve
from tests.provider import Fault, Provider, Reply, Tokens


@pytest.fixture(autouse=True)
def short_back_off(monkeypatch):
    monkeypatch.setattr(faults, "FIRST_BACK_OFF", 0.005)


def waited(call):
    return sum(end - start for start, end in call.waits)


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.005)


async def test_a_429_with_retry_after_2_is_two_seconds_of_wait():
    asked = []

    def script(request):
        asked.append(time.time())
        return Fault.rate_limit(2) if len(asked) == 1 else Reply("Hi")

    async with serve(script) as s:
        assert (await s.post())[0] == 200
    (call,) = s.calls
    ((start, end),) = call.waits
    assert call.started <= start <= asked[0] and asked[0] + 2 <= end <= asked[1]
    assert call.error is None


def test_how_long_to_wait(monkeypatch):
    monkeypatch.setattr(faults, "FIRST_BACK_OFF", 1)
    assert faults.back_off(1, {"retry-after": "2"}) == 2
    assert faults.back_off(1, {"retry-after": "2", "retry-after-ms": "1500"}) == 1.5
    assert 90 < faults.back_off(1, {"retry-after": formatdate(time.time() + 100, usegmt=True)}) <= 100
    assert faults.back_off(1, {"retry-after": "86400"}) == 300
    for nonsense in ("soon", "nan", "-3"):
        assert 3 <= faults.back_off(3, {"retry-after": nonsense}) <= 4
    assert 45 <= faults.back_off(5000, {}) <= 60


@pytest.mark.parametrize("api", ["chat", "responses", "messages"])
@pytest.mark.parametrize("stream", [False, True])
async def test_passing_faults_are_retried_unseen_and_their_reported_usage_is_spend(api, stream):
    script = [
        Fault(500),
        Fault(529),
        *(Fault(midway=how) for how in ("drop", "truncate", "error")),
        Reply("Hi"),
    ]
    async with serve(script) as s:
        status, text = await s.post(api, stream)
    *failed, answered = s.calls
    assert status == 200 and "never" not in text
    assert len(s.provider.requests) == 6 and answered.error is None and answered.waits
    assert len(failed) == (3 if (api, stream) == ("messages", True) else 0)
    assert all(call.error and call.usage for call in failed)
    assert Tokens.counted(s.events) == s.provider.billed


@pytest.mark.parametrize("how", ["stall", "ping"])
async def test_a_stall_in_mid_stream_meets_a_deadline_and_is_a_wait(how):
    async with serve([Fault(midway=how), Reply("Hi")], read_timeout_seconds=0.4) as s:
        assert (await s.post("chat", True))[0] == 200
    assert waited(s.calls[-1]) >= 0.4


@pytest.mark.parametrize(
    ("fault", "tries", "fix"),
    [
        (Fault.bad_key(), 1, "valid key in TEST_KEY"),
        (Fault.no_credit(), 1, "Add credit"),
        (Fault(400, "Your credit balance is too low to access the API."), 1, "Add credit"),
        (Fault(403, "Not in this region."), 1, "may use this model"),
        (Fault(404, "The model `test-model` does not exist.", "model_not_found"), 1, "model's name"),
        (Fault(404, "Not Found"), 1, "base URL"),
        (Fault(307, "Moved", headers={"location": "/v1/responses"}), 1, "base URL"),
        (Fault(503), 3, "try 3 of 3"),
        (Fault(midway="drop"), 3, "try 3 of 3"),
    ],
)
async def test_what_no_retry_can_mend_stops_the_run_and_names_the_fix(fault, tries, fix):
    async with serve([fault], max_tries=3) as s:
        assert [(await s.post())[0], (await s.post())[0]] == [400, 400]
    reason = s.route.failure.result()
    assert isinstance(reason, RunStopped) and fix in str(reason) and "openai:test-model" in str(reason)
    assert len(s.provider.requests) == tries
    (call,) = s.calls
    assert call.error and call.waits


async def test_a_provider_that_is_not_there_stops_the_run():
    with Provider([Reply()]) as gone:
        address = gone.base_url()
    async with serve([Reply()], base_url=address, max_tries=2) as s:
        await s.post()
    assert "Cannot connect" in str(s.route.failure.result())


@pytest.mark.parametrize(
    ("fault", "model", "status"),
    [
        (Fault.overflow(), "test-model", 400),
        (Fault(500, "the request exceeds the available context size"), "test-model", 400),
        (Fault(400, "Too long.", "context_length_exceeded", midway="error"), "test-model", 200),
        (Fault(422, "Unknown field."), "test-model", 422),
        (Fault(404, "Previous response not found."), "test-model", 404),
        (Fault(404, "No such model.", "model_not_found"), "other", 404),
    ],
)
async def test_a_fault_of_the_request_goes_back_to_the_client_once(fault, model, status):
    async with serve([Reply("Hi"), fault]) as s:
        await s.post()
        answer = await s.post("responses", True, model=model)
    assert answer[0] == status and fault.message in answer[1] and fault.message in s.calls[1].error
    assert len(s.provider.requests) == 2 and not s.route.failure.done()


async def test_what_admit_raises_is_the_failure_and_nothing_more_is_spent():
    spent = Exception("the budget is spent")

    def admit():
        if s.calls:
            raise spent

    async with serve([Reply("Hi")], admit=admit) as s:
        assert [(await s.post())[0] for _ in range(3)] == [200, 400, 400]
    assert s.route.failure.result() is spent and len(s.provider.requests) == 1


@pytest.mark.parametrize("client_leaves", [True, False])
async def test_a_call_cancelled_in_flight_is_logged_with_what_it_reported(client_leaves):
    async with serve([Fault(midway="stall")]) as s:
        assert s.route.busy_since is None
        posting = asyncio.create_task(s.post("messages", True))
        await until(lambda: s.provider.ledger)
        await asyncio.sleep(0.2)
        busy_since = s.route.busy_since
        if client_leaves:
            posting.cancel()
            await until(lambda: s.calls)
    (call,) = s.calls
    await asyncio.gather(posting, return_exceptions=True)
    assert (call.error, call.started, s.route.busy_since) == ("cancelled in flight", busy_since, None)
    assert Tokens.counted(s.events) == s.provider.billed
    assert not s.route.socket.exists()


async def test_a_slot_is_held_for_each_try_and_getting_it_is_a_wait():
    log = []

    @asynccontextmanager
    async def slot():
        await asyncio.sleep(0.1)
        log.append("taken")
        yield
        log.append("freed")

    async with serve([Fault.rate_limit(0), Reply("Hi")], slot=slot) as s:
        await s.post()
    assert log == ["taken", "freed"] * 2 and waited(s.calls[0]) >= 0.2


async def test_proxy_variables_are_honoured(monkeypatch):
    with Provider([Reply("By proxy")]) as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.base_url("anthropic"))
        async with serve([Reply("Direct")], base_url="http://model.invalid/v1") as s:
            assert "By proxy" in (await s.post())[1]
        async with serve([Reply("Direct")]) as s:
            assert "Direct" in (await s.post())[1]
