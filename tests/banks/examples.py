"""Banks, and scripted models that react to them. These test the harness, and say nothing of skills."""

import json
import re

from engram.banks.bank import load_bank
from tests.local_jobs import see_through, trajectory_job
from tests.provider import Reply, bash
from tests.runs import SOLVE, USER_SAYS

ADVICE = "Probe the pipe with xyzzy first."


def write_skill(bank, folder="quokka-habits", text=None, body=ADVICE):
    (bank / folder).mkdir(parents=True, exist_ok=True)
    name = folder.rpartition("/")[2]
    text = text or f"---\nname: {name}\ndescription: Use when a marsupial counts words.\n---\n\n{body}\n"
    (bank / folder / "SKILL.md").write_bytes(text if isinstance(text, bytes) else text.encode())
    return bank


async def play_with(task, bank, **settings):
    job = trajectory_job(task, **settings)
    job.params |= {"bank": job.objects.put_folder(bank), "skill_names": load_bank(bank).names}
    return await see_through(job)


def halver(request):
    """Opens the first skill that it is offered. It takes 12 steps, or 6 once it has read the advice."""
    if not request.tools:
        return USER_SAYS
    steps = sum(message.role == "assistant" for message in request.messages)
    listed = re.search(r"\((/\S+/SKILL\.md)\)", request.system)
    if listed and not steps:
        return Reply(calls=[bash(f"cat {listed[1]}")])
    needed = 6 if ADVICE in request.raw.decode() else 12
    if steps < needed - 2:
        return Reply(calls=[bash(SOLVE if steps == needed - 3 else f"echo step {steps}")])
    return Reply(f"Done, with the skill {listed[1]} in mind." if listed else "Done.")


def answer(value):
    return Reply(json.dumps(value))
