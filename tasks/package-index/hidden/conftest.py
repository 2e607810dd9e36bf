import pytest
from support import start


@pytest.fixture
def root(bench):
    return start(bench)
