import pytest
from support import STATUS, Library

STATUS["held"] = 409  # F4 is private, so the public helper does not list it


@pytest.fixture
def library(bench):
    return Library(bench)
