import pytest
from support import ORDERS, Sync


@pytest.fixture
def sync(bench):
    return Sync(bench, ORDERS)
