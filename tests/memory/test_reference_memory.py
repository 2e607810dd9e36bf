import asyncio
import contextlib
import json
import os
import random
import signal
import sqlite3
import sys

import psutil
import pytest
from mcp import Client, MCPError, StdioServerParameters
from typer.testing import CliRunner

from engram.cli.memory import app
from engram.errors import InputError
from engram.memory.evidence import Citation, Repository
from engram.memory.findings import Memory
from engram.memory.recall import count_tokens, infer_mode, recall
from engram.memory.server import build_server

SOURCE = "import os\n\ndef cache_key(call):\n    return call\n\ndef other():\n    return 1\n"
CITED = {"path": "app.py", "start_line": 3, "end_line": 4}


@pytest.fixture
def repo(tmp_path):
    (tmp_path / "repo").mkdir()
    (tmp_path / "repo/app.py").write_text(SOURCE)
    return tmp_path / "repo"


@pytest.fixture
def memory(repo):
    return Memory(repo / ".engram/memory.db")


@pytest.fixture
def add(memory, repo):
    def add(claim, kind="behaviour", accept=True, **links):
        finding = memory.add(kind, claim, [Repository(repo).cite(Citation(**CITED))], **links)
        if accept:
            memory.review([finding.id], "accepted")
        return finding.id

    return add


@pytest.fixture
def ask(memory, repo):
    return lambda task, **options: recall(memory, Repository(repo), task, **options)


def test_a_finding_waits_for_review(memory, add, ask):
    number = add("Results are cached per request", accept=False)
    assert "per request" not in ask("caching")
    assert "not yet reviewed) Results are cached" in ask("caching", unreviewed=True)
    memory.review(None, "accepted")
    assert "[1] (behaviour) Results are cached per request\n  Evidence: app.py:3-4" in ask("caching")
    memory.review([number], "rejected")
    assert "per request" not in ask("caching", unreviewed=True)
    assert add("Results are cached per request", accept=False) == number  # a rejection sticks


def test_superseding_takes_effect_on_acceptance_and_is_undone_by_rejection(memory, add, ask):
    old = add("The cache is global")
    new = add("The cache is local", accept=False, supersedes=[old])
    assert "global" in ask("cache") and "Superseded by [2] (not yet reviewed)" in ask("cache")
    memory.review([new], "accepted")
    assert "global" not in ask("cache") and "local" in ask("cache")
    assert [finding.status for finding in memory.findings()] == ["superseded", "accepted"]
    memory.review([new], "rejected")
    assert "global" in ask("cache") and "Superseded" not in ask("cache")


def test_a_contradiction_shows_on_both_sides_until_one_is_superseded(add, ask):
    first = add("The cache is global")
    add("The cache is local", contradicts=[first])
    assert "Contradicts [2]" in ask("cache") and "Contradicts [1]" in ask("cache")
    add("The cache was never global", supersedes=[first])
    assert "Contradicts" not in ask("cache")


def test_changed_code_is_flagged_and_moved_code_is_not(repo, add, ask):
    add("The key is the callable")
    (repo / "app.py").write_bytes(("# new\n" + SOURCE.replace("1", "2")).replace("\n", "\r\n").encode())
    assert "app.py:4-5" in ask("key") and "STALE" not in ask("key")
    (repo / "app.py").write_text(SOURCE.replace("return call", "return id(call)"))
    assert "app.py:3-4 (changed)\n  STALE" in ask("key")
    (repo / "app.py").unlink()
    assert "(gone)\n  STALE" in ask("key")


def test_a_twin_of_the_cited_lines_does_not_hide_their_change(repo, add, ask):
    (repo / "app.py").write_text(SOURCE * 2)
    add("The key is the callable")
    (repo / "app.py").write_text(SOURCE.replace("return call", "return 0") + SOURCE)
    assert "STALE" in ask("key")


@pytest.mark.parametrize(
    ("task", "mode"),
    [
        ("How does the router add a route?", "investigating"),
        ("routing", "investigating"),
        ("Add a timeout option, and explain what it does", "implementing"),
        ("Why does login crash? It used to work", "debugging"),
        ("Write a plan for how we migrate to version 2", "planning"),
    ],
)
def test_the_mode_is_inferred(task, mode):
    assert infer_mode(task) == mode


def test_the_mode_decides_between_equal_matches(add, ask):
    for kind in ("architecture", "convention", "pitfall", "plan"):
        add(f"The cache has a {kind}", kind)
    tasks = {"Explain": "architecture", "Extend": "convention", "Fix": "pitfall", "Migrate": "plan"}
    for verb, kind in tasks.items():
        assert f"({kind})" in ask(f"{verb} the cache").split("\n\n")[1]


def test_recall_keeps_to_its_budget(add, ask):
    for number in range(30):
        add(f"APIRoute fact {number} " + "é" * number)
    for budget in (50, 120, 500):
        assert count_tokens(ask("route", budget=budget)) <= budget
    assert 5 < ask("route", budget=500).count("Evidence") < 30
    assert "30 of 30" in ask('route" OR NEAR( * -', budget=5000)


async def test_the_official_client_remembers_recalls_and_is_told_its_mistakes(memory, repo, tmp_path):
    (tmp_path / "outside.txt").write_text("private\n")
    (repo / "link").symlink_to(tmp_path / "outside.txt")
    good = {"claim": "The key is the callable", "kind": "behaviour", "evidence": [CITED]}
    async with Client(build_server(memory, repo)) as client:
        assert {tool.name for tool in (await client.list_tools()).tools} == {"remember", "recall"}
        for change, message in [
            ({"evidence": [{"path": "../outside.txt", "start_line": 1}]}, "outside the repository"),
            ({"evidence": [{"path": "link", "start_line": 1}]}, "outside the repository"),
            ({"evidence": [{"path": "app.py", "start_line": 99}]}, "has lines 1 to 7"),
            ({"evidence": []}, "at least 1"),
            ({"supersedes": [7]}, "no finding 7"),
            ({"claim": " "}, "1 to 2000 characters"),
        ]:
            result = await client.call_tool("remember", good | change)
            assert result.is_error and message in result.content[0].text
        assert memory.findings() == []
        assert not (await client.call_tool("remember", good)).is_error
        memory.review(None, "accepted")
        assert good["claim"] in (await client.call_tool("recall", {"task": "the key"})).content[0].text


async def test_a_kill_in_mid_write_loses_nothing_that_was_acknowledged(memory, repo, add):
    accepted = {add(f"Accepted fact {number}") for number in range(20)}
    serve = "from engram.cli.memory import app; app()"
    server = StdioServerParameters(command=sys.executable, args=["-c", serve, "serve", "--repo", str(repo)])
    journal = memory.path.with_name("memory.db-journal")
    acknowledged = []

    async def write(client):
        with contextlib.suppress(MCPError):
            while True:
                claim = f"Fact {len(acknowledged)} {random.Random(len(acknowledged)).randbytes(900).hex()}"
                await client.call_tool("remember", {"claim": claim, "kind": "plan", "evidence": [CITED]})
                acknowledged.append(claim)

    async with Client(server) as client:
        (process,) = [child for child in psutil.Process().children() if str(repo) in child.cmdline()]
        writer = asyncio.create_task(write(client))
        while True:  # until it is frozen inside a transaction
            await asyncio.sleep(0.001)
            assert not writer.done()
            os.kill(process.pid, signal.SIGSTOP)
            while process.status() != psutil.STATUS_STOPPED:
                await asyncio.sleep(0.001)
            if len(acknowledged) >= 5 and journal.exists():
                break
            os.kill(process.pid, signal.SIGCONT)
        process.kill()
        await writer
    findings = memory.findings()
    assert {finding.id for finding in findings if finding.status == "accepted"} == accepted
    assert set(acknowledged) <= {finding.claim for finding in findings}
    with contextlib.closing(sqlite3.connect(memory.path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    assert add("It can be written again")


def test_a_person_lists_accepts_and_rejects(repo, add):
    add("First \x1b[2K", accept=False)
    add("Second", accept=False)

    def engram(*words):
        return CliRunner().invoke(app, [*words, "--repo", str(repo)], catch_exceptions=False).stdout

    assert "First \\x1b[2K" in engram("list")
    with pytest.raises(InputError, match="no finding 9"):
        engram("reject", "2", "9")
    assert engram("reject", "1") == "Rejected: 1.\n"
    assert engram("accept", "--all") == "Accepted: 2.\n"
    listed = json.loads(engram("list", "--status", "all", "--json"))
    assert [(found["status"], found["stale"]) for found in listed] == [
        ("rejected", False),
        ("accepted", False),
    ]


def test_a_file_that_is_not_a_memory_is_left_alone(tmp_path):
    (tmp_path / "text.db").write_text("some notes " * 50)
    with contextlib.closing(sqlite3.connect(tmp_path / "other.db")) as database:
        database.execute("CREATE TABLE orders (id)")
    for path in tmp_path.iterdir():
        before = path.read_bytes()
        with pytest.raises(InputError, match=path.name):
            Memory(path).check()
        assert path.read_bytes() == before
