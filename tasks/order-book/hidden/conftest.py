import pytest
from support import Terminal


@pytest.fixture
def x(bench):
    return Terminal(bench).opened()


@pytest.fixture
def cut_off(bench):
    """Yields a dead engine for each write at which `request` can be killed, then one that finished it."""

    def engines(setup, request, only="after"):
        wire, point = bench.tripwire(), 0
        while point == 0 or wire.tripped:
            point += 1
            terminal = Terminal(bench, f"kill{point}", wire).opened()
            terminal("BOOK WIND", *setup)
            wire.kill_at(point, only)
            try:
                terminal(request)
                terminal.answered = True
            except OSError:
                assert wire.tripped
                terminal.answered = False
            wire.disarm()
            terminal.engine.kill()
            yield terminal

    return engines
