"""A study that the runner knows nothing of. `python -m tests.runner.chain DIR` conducts it."""

import asyncio
import json
import os
import signal
import sys
from pathlib import Path

import psutil

from engram.errors import RunStopped
from engram.events import JobFinished
from engram.runner.cluster import embedded_ray
from engram.runner.job import Job, NodeCheck
from engram.runner.runner import Runner
from engram.store.writer import writing


async def write(context):
    folder = context.scratch / "made"
    if context.restored is None:
        folder.mkdir()
        (folder / "word").write_text(context.params)
        await context.checkpoint("halfway", {"made": folder})
        os.kill(os.getpid(), signal.SIGKILL)
    await context.restore(context.restored.folders["made"], folder)
    return JobFinished(folders={"made": await context.store(folder)}, value=context.restored.state)


async def shout(context):
    made = await context.shared(context.needs["write"].folders["made"])
    return JobFinished(value=(made / "word").read_text().upper())


async def fail(context):
    raise RuntimeError("it always does")


async def check(params):
    return {}


def addresses():
    """Every address on which this process and Ray listen, or to which they are connected."""
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    ends = [end for p in processes for link in p.net_connections() for end in (link.laddr, link.raddr) if end]
    return sorted({end.ip.removeprefix("::ffff:") for end in ends})


async def conduct(writer, name):
    from engram.runner.pool import PoolOptions

    here = "tests.runner.chain"
    jobs = [Job("write", f"{here}:write", "word"), Job("shout", f"{here}:shout", needs=["write"])]
    doomed = [Job("fail", f"{here}:fail"), Job("never", f"{here}:shout", needs=["fail"])]
    runner = Runner(writer, concurrency=2, max_cost=None)
    async with runner.on(PoolOptions(NodeCheck(f"{here}:check"), {}, name, 1, None, None, print)):
        found = {key: result.value for key, result in (await runner.run(jobs)).items()}
        try:
            await runner.run(jobs + doomed)
        except RunStopped as stop:
            print(json.dumps(found | {"stopped": str(stop), "addresses": addresses()}))


if __name__ == "__main__":
    with writing(Path(sys.argv[1])) as run_writer, embedded_ray(f"engram-{os.getpid()}r"):
        asyncio.run(conduct(run_writer, f"engram-{os.getpid()}"))
