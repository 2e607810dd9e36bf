import pytest
from support import Scheduler


@pytest.fixture
def s(bench):
    return Scheduler(bench)
