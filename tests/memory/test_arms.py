import asyncio
import json
import subprocess
from types import SimpleNamespace

import pytest

import engram
from engram.errors import InputError
from engram.measures.row import read_row
from engram.settings import Settings
from engram.store.keys import Slot
from engram.studies.memory.arms import OWN_ARMS, MemoryServer, read_servers
from engram.studies.memory.equipment import try_server
from engram.trajectory import seat
from tests.local_jobs import LocalJob
from tests.memory.examples import (
    FIX,
    PROMPTS,
    Crash,
    arm_of,
    fair_judge,
    prompt_of,
    remember,
    study,
    tiny_series,
)
from tests.outside import npm_programs
from tests.provider import Call, Provider, Reply, bash


def marking_agent(folder):
    """Leaves its arm's name everywhere that it can write, and reads all that it can find."""
    look = (
        "cat left-in-repo ~/left-in-home /tmp/left-in-tmp; git log --oneline; git status --short; "
        f"ls {folder}; find / \\( -path /proc -o -path /usr -o -name 'lib*' \\) -prune -o "
        "\\( -name prompts.yaml -o -name '*.patch' -o -name test_hidden.py -o -name left-in-repo "
        "-o -name manifest.json \\) -print"
    )

    def script(request):
        if not request.tools:
            return fair_judge(request)
        arm, prompt = arm_of(request), prompt_of(request)
        if request.tool_results:
            return Reply(f"According to my notes, the rate is 2. SAID-{prompt}.")
        mark = f"{list(OWN_ARMS).index(arm)}-{prompt}"
        calls = [bash(look), bash(f"echo REPO-{mark} >> left-in-repo; echo ELSEWHERE > ~/left-in-home")]
        calls += [bash("echo ELSEWHERE > /tmp/left-in-tmp; cat /agent-memory/NOTES.md")]
        calls += [Call("recall", {"task": "the rate"}), remember(f"The rate is MEMORY-{mark}")]
        calls += [bash(f"echo MEMORY-{mark} >> /agent-memory/NOTES.md")] if arm == "notes" else []
        calls += [bash(FIX)] if prompt == "bug" and arm != "none" else []
        return Reply(calls=calls)

    return script


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    with Provider(marking_agent(folder)) as provider:
        run = asyncio.run(study(folder / "run", *tiny_series(folder), provider))
    agents = [request for request in provider.requests if request.tools]
    return SimpleNamespace(
        run=run,
        first={(arm_of(r), prompt_of(r)): r for r in agents if not r.tool_results},
        last={(arm_of(r), prompt_of(r)): r for r in agents if r.tool_results},
        judged=[request for request in provider.requests if not request.tools],
    )


def all_it_read(request):
    return "\n".join([request.system, *request.tool_results])


@pytest.mark.parametrize(("number", "arm"), list(enumerate(OWN_ARMS)))
def test_an_arm_keeps_its_own_repository_and_memory_and_sees_no_other(played, number, arm):
    read = all_it_read(played.last[arm, "bug"])
    assert f"REPO-{number}-rate\nREPO-{number}-where\n" in read
    assert read.count("REPO-") == 2
    kept = [] if arm == "none" else [f"MEMORY-{number}-rate", f"MEMORY-{number}-where"]
    assert all(mark in read for mark in kept)
    assert read.count("MEMORY-") == len(kept)
    assert "-rate" not in all_it_read(played.last[arm, "rate"])


def test_no_prompt_holds_an_earlier_transcript(played):
    assert len(played.first) == 12
    for (_, prompt), request in played.first.items():
        assert [message.text for message in request.messages] == [PROMPTS[prompt][2]]
    for request in played.last.values():
        assert b"SAID-" not in request.raw
        assert "ELSEWHERE" not in all_it_read(request)


def test_no_arm_finds_the_keys_the_tests_the_patches_or_a_history(played):
    for (_, prompt), request in played.last.items():
        lines = request.tool_results[0].splitlines()
        found = [line for line in lines if line.startswith("/")]
        assert found == ([] if prompt == "rate" else ["/workspace/left-in-repo"])
        assert b"SECRET" not in request.raw
        assert sum(line.endswith(" Start") for line in lines) == 1
        assert "shop.py" not in request.tool_results[0]  # the planted bug is no uncommitted change
        assert any(line.startswith("ls: cannot access") for line in lines)


def test_findings_are_accepted_between_sessions_and_flagged_when_their_code_changes(played):
    assert "MEMORY-" not in played.first["on-demand", "bug"].system
    assert "MEMORY-2-rate" in played.first["preloaded", "where"].system
    for arm in ("preloaded", "on-demand"):
        within, after = (all_it_read(played.last[arm, prompt]) for prompt in ("where", "bug"))
        assert "not yet reviewed" in within and "STALE" not in within
        assert "not yet reviewed" not in after and "STALE" in after


def test_the_judge_reads_the_work_and_no_trace_of_memory(played):
    scoring = [request for request in played.judged if "likeliest" not in request.system]
    assert len(scoring) == 12
    for request in scoring:
        text = request.last.text
        assert "echo REPO-" in text and "The rate is 2. SAID-" in text and "SECRET-KEY" in text
        for trace in ("MEMORY-", "memory", "notes", "recall", "remember", "preloaded", "on-demand"):
            assert trace not in text
    # The arms did the same on the first prompt, so the judge must be asked the very same thing.
    first = {
        r.last.text.replace(f"REPO-{n}", "")
        for r in scoring[:4]
        for n in range(4)
        if f"REPO-{n}" in r.last.text
    }
    assert len(first) == 1


def test_the_report_and_the_ledger_read_a_real_run(played):
    assert [read_row(played.run, Slot("bug", arm, 1)).score for arm in OWN_ARMS] == [0, 1, 1, 1]
    assert read_row(played.run, Slot("rate", "none", 1)).score is None
    report = engram.analyze(played.run.path)
    overall = report.contrasts.query("metric == 'overall'")
    assert (list(overall["arm"]), set(overall["versus"])) == (list(OWN_ARMS)[1:], {"none"})
    assert list(overall["estimate"]) == [0, 0, 0]
    tests = report.contrasts.query("metric == 'score'")
    assert (list(tests["estimate"]), list(tests["unknown"])) == ([1, 1, 1], [0, 0, 0])
    assert list(report.tables["sessions"]["session"]) == ["1"] * 4 + ["2"] * 4
    assert list(report.tables["judge_guesses"]["right_share"]) == [0.25]
    assert engram.ledger(played.run.path).iloc[0]["models"]["judge"] == "openai:umpire"


def agent(*calls):
    def script(request):
        if not request.tools:
            return fair_judge(request)
        return Reply("Done.") if request.tool_results else Reply(calls=list(calls))

    return script


def notices(run, prompt, arm):
    return [e.kind for e in run.history(f"trajectory/{prompt}/{arm}/1").kept if e.type == "notice"]


async def test_a_change_that_does_not_fit_the_arms_work_is_still_made_and_is_reported(tmp_path):
    with Provider(agent(bash("cat shop.py; echo 'price = lambda n: 2 * n' > shop.py"))) as provider:
        run = await study(tmp_path / "run", *tiny_series(tmp_path, ["rate", "bug"]), provider, ["none"])
    assert "count + RATE" in [r for r in provider.requests if r.tool_results][-1].tool_results[0]
    assert notices(run, "bug", "none") == ["repository_replaced"]


async def test_a_memory_that_its_agent_ruined_does_not_end_the_series(tmp_path):
    outside = tmp_path / "outside.db"
    ruin = f"cd /agent-memory; test -e ../workspace/done || ln -sf {outside} memory.db"
    ruin += "; test -e ../workspace/done && seq 999 > memory.db; touch ../workspace/done"
    with Provider(agent(bash(ruin))) as provider:
        run = await study(tmp_path / "run", *tiny_series(tmp_path), provider, ["preloaded"])
    assert not outside.exists()
    assert notices(run, "bug", "preloaded") == ["memory_unreadable"]
    assert read_row(run, Slot("bug", "preloaded", 1)).outcome == "delivered"


async def test_after_a_crash_in_mid_prompt_the_judge_reads_each_step_once(tmp_path, monkeypatch):
    monkeypatch.setattr(seat, "CHECKPOINT_SECONDS", 0)
    checkpoint, taken = LocalJob.checkpoint, []

    async def crash_at_the_second(self, *arguments):
        taken.append(1)
        if len(taken) == 2:
            raise Crash
        await checkpoint(self, *arguments)

    monkeypatch.setattr(LocalJob, "checkpoint", crash_at_the_second)

    def script(request):
        if not request.tools:
            return fair_judge(request)
        step = sum(message.role == "assistant" for message in request.messages)
        note = bash(f"echo {step} >> /agent-memory/NOTES.md; cat /agent-memory/NOTES.md")
        return Reply("Done.") if step == 2 else Reply(calls=[bash(f"touch step-{step}"), note])

    with Provider(script) as provider:
        await study(tmp_path / "run", *tiny_series(tmp_path, ["rate"]), provider, ["notes"])
    *_, last, judged = provider.requests
    assert len(taken) == 3
    assert last.tool_results[1].split() == ["0", "1"]
    assert [judged.last.text.count(f"touch step-{step}") for step in (0, 1)] == [1, 1]


async def test_with_no_sandbox_the_reference_memory_still_carries_on(tmp_path):
    with Provider(agent(remember("The rate doubles a price"))) as provider:
        series = tiny_series(tmp_path, ["rate", "bug"])
        await study(tmp_path / "run", *series, provider, ["preloaded"], sandbox="none")
    assert "The rate doubles a price" in [r for r in provider.requests if r.tools][-1].system


async def test_a_users_repository_comes_without_its_secrets_its_runs_or_the_series(tmp_path):
    repo, series = tiny_series(tmp_path, ["rate"])
    series = series.rename(repo / "series")
    subprocess.run(["git", "init", "--quiet", repo], check=True)
    (repo / ".gitignore").write_text(".env\n")
    (repo / ".env").write_text("TOKEN=1\n")
    with Provider(agent(bash("git ls-files; ls -A"))) as provider:
        for name in ("first", "second"):
            await study(repo / "runs" / name, repo, series, provider, ["none"])
    seen = [request for request in provider.requests if request.tool_results][-1].tool_results[0]
    assert set(seen.split()) == {".git", ".gitignore", "README", "shop.py"}


async def test_a_server_that_cannot_start_is_refused_before_the_run():
    server = MemoryServer(command="python3", args=["-c", "import no_such_memory"])
    with pytest.raises(InputError, match=r"(?s)--memory mine.*did not start.*mounts"):
        await try_server("mine", server, Settings(), [])


@pytest.mark.slow
async def test_the_memory_server_from_npm_is_an_arm(tmp_path):
    programs = npm_programs("server-memory", "@modelcontextprotocol/server-memory")
    entry = {
        "command": "mcp-server-memory",
        "env": {"MEMORY_FILE_PATH": "{memory}/memory.jsonl"},
        "mounts": [str(programs.parent)],
        "review": ["sh", "-c", "cd; test ! -e memory.jsonl || sed -i s/PENDING/ACCEPTED/ memory.jsonl"],
    }
    (tmp_path / "graph.json").write_text(json.dumps({"mcpServers": {"memory": entry}}))
    servers = read_servers([f"graph={tmp_path / 'graph.json'}"])
    await try_server("graph", servers["graph"], Settings(), [])
    entity = {"name": "rate", "entityType": "constant", "observations": ["PENDING fact"]}
    calls = Call("read_graph", {}), Call("create_entities", {"entities": [entity]})
    with Provider(agent(*calls)) as provider:
        run = await study(tmp_path / "run", *tiny_series(tmp_path), provider, ["graph"], servers, repeats=2)
    read = [request.tool_results[0] for request in provider.requests if request.tool_results]
    facts = [[o for e in json.loads(graph)["entities"] for o in e["observations"]] for graph in read]
    assert facts == [[], ["PENDING fact"], ["ACCEPTED fact"]] * 2
    assert notices(run, "bug", "graph") == []
    assert not any(b"graph" in request.raw for request in provider.requests if not request.tools)
