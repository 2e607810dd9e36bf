import pytest
from support import Library


@pytest.fixture
def library(bench):
    return Library(bench)
