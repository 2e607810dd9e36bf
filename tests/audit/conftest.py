import pytest

from engram.audit.api import Protected
from tests.audit.examples import river_task


@pytest.fixture(scope="session")
def river(tmp_path_factory):
    return river_task(tmp_path_factory.mktemp("tasks"))


@pytest.fixture(scope="session")
def protected(river):
    return Protected([river])
