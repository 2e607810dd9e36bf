import asyncio
import pkgutil
import sys

import pytest

from engram import cli
from engram.events import dump_event
from engram.studies import driver
from tests.local_jobs import LocalJob


class LocalRunner:
    """Runs a study's jobs one by one in this process, and logs them as the real runner does."""

    stop_reason = None

    def __init__(self, writer):
        self.writer = writer

    async def run(self, jobs):
        states = self.writer.jobs
        for job in jobs:
            if not states[job.key].finished:
                local = LocalJob(self.writer.objects, job.params, {n: states[n].finished for n in job.needs})
                await local.run(pkgutil.resolve_name(job.function))
                attempt = self.writer.begin(job.key, "test")
                self.writer.append(job.key, attempt, [dump_event(e, attempt) for e in local.events[1:]])
        return {job.key: states[job.key].finished for job in jobs}


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `engram` in `tmp_path` with no Ray, requires that exit status, and returns all that it printed."""

    def drive(self):
        if not self.is_finished:
            conduct = pkgutil.resolve_name(driver.STUDIES[self.writer.run.manifest.study])
            asyncio.run(conduct(LocalRunner(self.writer)))
        over = asyncio.Event()
        over.set()
        asyncio.run(self.results.keep_fresh(over))

    def run(*words, status=0):
        monkeypatch.setattr(sys, "argv", ["engram", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        printed = "".join(capsys.readouterr())
        assert (ended.value.code or 0) == status, printed
        return printed

    monkeypatch.setattr(driver.Driver, "drive", drive)
    monkeypatch.chdir(tmp_path)
    return run
