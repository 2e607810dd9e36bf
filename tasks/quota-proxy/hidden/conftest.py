import pytest
from support import Api, Proxy, reply

from testkit import Gate, background, eventually


@pytest.fixture
def proxy(bench):
    return Proxy(bench).plan()


@pytest.fixture
def api(bench):
    return Api(bench)


@pytest.fixture
def slow_call(api):
    """Starts a call that the API sits on. Calling the result lets the API answer, and gives the outcome."""

    def start(proxy, answer=None, **options):
        gate = Gate()
        api.script.append(
            lambda connection, _: (gate.hold(), connection.sendall(reply() if answer is None else answer))
        )
        pending = background(lambda: proxy.call(**options))
        eventually(lambda: gate.reached or pending.done)
        assert gate.reached, pending.result()
        return lambda: (gate.open(), pending.result())[1]

    return start
