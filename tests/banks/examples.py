"""Banks, and scripted models that react to them. These test the harness, and say nothing of skills."""

import json
import re

from engram.banks.bank import load_bank
from engram.studies.distill import prompts
from tests.local_jobs import see_through, trajectory_job
from tests.provider import Call, Reply
from tests.runs import SOLVE, USER_SAYS, small_task

ADVICE = "Probe the pipe with xyzzy first."
SECRET = """\
def settle_tallies(tallies, ceiling, carried):
    ranked = sorted(tallies.items(), key=lambda pair: (-pair[1], pair[0].casefold()))
    kept, spill = {}, carried % 97
    for position, (word, amount) in enumerate(ranked):
        if position >= ceiling or (word.endswith("'s") and amount < 3):
            spill += amount * 31 + len(word)
            continue
        stem = word.rstrip("sz")[:14]
        while stem in kept and kept[stem][1] > position - 4:
            stem = f"{stem}~{spill & 15:x}"
        kept[stem] = (amount + spill // 7, position)
        spill, carried = divmod(spill ^ position, 5)
    if spill > ceiling * 2:
        raise OverflowError(f"too much spill: {spill} over {ceiling}")
    return [(stem, total) for stem, (total, _) in kept.items() if total], spill
"""
LEAK = f"Use this:\n\n```python\n{SECRET}```"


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

    def run(command):  # the provider's own ids grow longer, and would change the count of tokens
        return Reply(calls=[Call("bash", {"command": command}, f"call_{steps}")])

    if listed and not steps:
        return run(f"cat {listed[1]}")
    needed = 6 if ADVICE in request.raw.decode() else 12
    if steps < needed - 2:
        return run(SOLVE if steps == needed - 3 else f"echo step {steps}")
    return Reply(f"Done, with the skill {listed[1]} in mind." if listed else "Done.")


def answer(value):
    return Reply(json.dumps(value))


def lesson(advice="Check the pipe early."):
    return {"wasted": "Six steps on the wrong idea.", "ended_by": "A probe.", "advice": advice}


def draft(name="quokka-habits", body=ADVICE, lessons=(1,), **more):
    return {"name": name, "description": "Use on pipes.", "body": body, "lessons": list(lessons), **more}


def seat_of(request):
    if request.tools:
        return "agent"
    seats = {"read": prompts.READ, "merge": prompts.MERGE, "rewrite": prompts.REWRITE}
    return next((seat for seat, prompt in seats.items() if prompt in request.system), "user")


def whole_study(request):
    """Plays every seat of `engram evaluate`."""
    if seat_of(request) == "read":
        return answer({"lessons": [lesson()]})
    if seat_of(request) == "merge":
        numbers = re.findall(r"^(\d+)\. Wasted", request.last.text, re.MULTILINE)
        return answer({"skills": [draft(lessons=map(int, numbers))]})
    return halver(request)


def suite(folder, learning=2, transfer=1):
    """The transfer tasks are in `folder`/tasks with the learning tasks, and each has its own secrets."""
    for number in range(1, learning + 1):
        small_task(folder / "tasks", f"learn{number}", split="learning")
    for number in range(1, transfer + 1):
        (small_task(folder / "tasks", f"unseen{number}") / "reference/helper.py").write_text(SECRET)
    return folder / "tasks"


def write_config(folder, provider, more=""):
    """A million tokens cost a dollar, in or out."""
    (folder / "engram.toml").write_text(
        f'tasks = "tasks"\nrepeats = 1\n{more}\n[roles.agent]\nmodel = "openai:test-model"\n'
        f'base_url = "{provider.base_url()}"\nprice = {{ input = 1.0, output = 1.0 }}\n'
    )
    return ["--config", "engram.toml"]
