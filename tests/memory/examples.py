"""A tiny series on a tiny repository, and a memory study in the test's own process: all of it but Ray."""

import difflib
import json
import pkgutil

import yaml

from engram.events import dump_event
from engram.measures.judged import WEIGHTS
from engram.settings import Settings
from engram.store.run import Run
from engram.studies.creation import new_run
from engram.studies.memory.arms import OWN_ARMS
from engram.studies.memory.plan import plan_run
from engram.studies.memory.series import Series
from engram.studies.memory.study import jobs_for
from tests.local_jobs import LocalJob
from tests.provider import Call, Reply

SOUND = "RATE = 2\n\n\ndef price(count):\n    return count * RATE\n"
BROKEN = SOUND.replace("count * RATE", "count + RATE")
FIX = "sed -i 's/count + RATE/count * RATE/' shop.py"
HIDDEN_TEST = "def test_price():\n    import shop\n\n    assert shop.price(5) == 10  # SECRET-TEST\n"
PROMPTS = {
    "rate": (1, "investigation", "What is the rate of a price?"),
    "where": (1, "investigation", "Where is the rate used?"),
    "bug": (2, "debugging", "The price ignores the rate. Fix it."),
}


def patch(before, after):
    return "".join(
        difflib.unified_diff(before.splitlines(True), after.splitlines(True), "a/shop.py", "b/shop.py")
    )


def tiny_series(folder, prompts=PROMPTS):
    """The repository and the series."""
    repo, series = folder / "shop", folder / "series"
    repo.mkdir(exist_ok=True)
    (repo / "shop.py").write_text(SOUND)
    (repo / "README").write_text("A shop.\n")
    (series / "bug").mkdir(parents=True)
    (series / "bug/change.patch").write_text(patch(SOUND, BROKEN))
    (series / "bug/reference.patch").write_text(patch(BROKEN, SOUND))
    (series / "bug/test_hidden.py").write_text(HIDDEN_TEST)
    listed = [
        {"id": id, "session": session, "kind": kind, "text": text}
        | {"key": [{"fact": f"SECRET-KEY of {id}", "file": "shop.py", "quote": "RATE = 2"}]}
        for id, (session, kind, text) in PROMPTS.items()
        if id in prompts
    ]
    (series / "prompts.yaml").write_text(yaml.safe_dump({"prompts": listed}, sort_keys=False))
    return repo, series


def scores(value=5, **changes):
    return Reply(json.dumps(dict.fromkeys(WEIGHTS, value) | changes))


def fair_judge(request):
    return Reply('{"condition": 1}') if "likeliest" in request.system else scores()


def arm_of(request):
    """As the agent's model can tell."""
    if "remember" in request.tools:
        return "on-demand" if "recall" in request.tools else "preloaded"
    return "notes" if "NOTES.md" in request.system else "none"


def prompt_of(request):
    return next(id for id, (_, _, text) in PROMPTS.items() if text == request.messages[0].text)


def remember(claim, path="shop.py", line=5):
    cited = [{"path": path, "start_line": line}]
    return Call("remember", {"claim": claim, "kind": "behaviour", "evidence": cited})


async def study(folder, repo, series, provider, arms=tuple(OWN_ARMS), servers=None, **settings):
    """The finished run. A job that fails is tried once more, from its last checkpoint."""
    roles = {"agent": provider.endpoint("openai:worker"), "judge": provider.endpoint("openai:umpire")}
    given = Settings(agent="builtin", roles=roles, **settings)
    with new_run(folder) as writer:
        writer.save_manifest(plan_run(writer.objects, given, Series(series), repo, arms, servers or {}))
        for job in jobs_for(writer.run):
            local = LocalJob(
                writer.objects, job.params, {key: writer.jobs[key].finished for key in job.needs}
            )
            function = pkgutil.resolve_name(job.function)
            try:
                await local.run(function)
            except Crash:
                await local.run(function)
            attempt = writer.begin(job.key, "test")
            writer.append(job.key, attempt, [dump_event(event, attempt) for event in local.events[1:]])
    return Run(folder)


class Crash(Exception):
    pass
