"""However a job ends, the driver is told. It would otherwise wait for ever."""

import asyncio
import os
import sys

import pytest

from engram.runner.job import Job, Paused
from engram.runner.messages import Assignment
from engram.runner.worker import Worker


async def waits(context):
    await asyncio.Future()


async def exits(context):
    sys.exit(1)


async def pauses_in_a_task_group(context):
    async with asyncio.TaskGroup():
        raise Paused


@pytest.mark.parametrize(
    ("function", "how"), [("waits", "paused"), ("exits", "failed"), ("pauses_in_a_task_group", "paused")]
)
async def test_a_job_says_how_it_ended(function, how):
    worker = Worker()
    await worker.open(f"engram-test-{os.getpid()}", {}, limits_requests=False, test_runs=1)
    try:
        await worker.start([Assignment(Job("job", f"{__name__}:{function}"), 1, None, {})])
        if function == "waits":
            await worker.halt()  # before its first line
        assert [message.how for _, message in await worker.poll({})] == [how]
    finally:
        await worker.close()
