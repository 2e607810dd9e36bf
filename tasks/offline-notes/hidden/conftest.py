import shutil

import pytest


@pytest.fixture
def killed_copies(bench):
    """Runs a command on copies of a notebook, killing each one write later than the last.

    `{}` in the command stands for the copy's name. The last copy's command was not killed.
    """

    def run(original, *words, prepare=lambda name: None):
        wire, names = bench.tripwire(), []
        while True:
            point = len(names) + 1
            names.append(name := f"copy{point}")
            if original:
                shutil.copytree(bench.data / original, bench.data / name, symlinks=True)
            prepare(name)
            wire.kill_at(point, only="after")
            result = bench.run(name, *(word.format(name) for word in words), tripwire=wire)
            if not wire.tripped:
                assert result.code == 0, result
                return names

    return run
