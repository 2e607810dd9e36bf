"""These never skip: without a working bubblewrap they fail."""

import shlex
import socket
from pathlib import Path

from engram.shipped_data import PACKAGE, shipped
from tests.local_jobs import play
from tests.provider import Provider, Reply, bash
from tests.runs import SOLVE, small_task

KEY = "made-up-key-for-this-test"


async def outputs_of(task, commands, **settings):
    script = [
        Reply(calls=[bash(command) for command in commands]),
        Reply(calls=[bash(SOLVE)]),
        Reply("Done."),
    ]
    with Provider(script, key=KEY) as provider:
        roles = {"agent": provider.endpoint(api_key_env="TEST_KEY")}
        played = await play(task, roles=roles, keys={"TEST_KEY": KEY}, **settings)
    assert KEY not in str(played.events)
    return [call.output for call in played.of_type("tool_call")[: len(commands)]]


async def test_an_agent_reaches_no_reference_hidden_case_key_or_home(tmp_path, monkeypatch):
    task, home = small_task(tmp_path), tmp_path / "home"
    home.mkdir()
    (home / "diary").write_text("private")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("TEST_KEY", KEY)
    protected = [
        task / "hidden",
        task / "reference",
        home / "diary",
        PACKAGE,
        shipped("tasks"),
        Path(__file__),
    ]
    with socket.create_server(("127.0.0.1", 0)) as neighbour:
        connect = f"import socket; socket.create_connection({neighbour.getsockname()})"
        seen, found, variables, history, connected, own_home = await outputs_of(
            task,
            [
                f"for path in {shlex.join(map(str, protected))} main.py; do ls -d $path 2>&-; done",
                "find / -path /proc -prune -o -path /usr/share -prune -o "
                "'(' -name task.toml -o -name test_count.py -o -name '*-count.md' ')' -print 2>/dev/null",
                "env; cat /proc/*/environ /proc/*/cmdline 2>/dev/null | tr '\\0' ' '",
                "git log --all --format=%s; git grep -c Counter $(git rev-list --all); true",
                f"python3 -c {shlex.quote(connect)}",
                "echo $HOME; ls -A $HOME",
            ],
        )
    assert seen.split() == ["main.py"]
    assert found.split() == ["/workspace/requirements/1-count.md"]
    assert "PATH=" in variables and "TEST_KEY" not in variables
    assert history.split() == ["Start"]
    assert "ConnectionRefusedError" in connected
    assert own_home.split() == ["/home/agent"]


async def test_a_toolchain_that_holds_the_task_does_not_show_it(tmp_path):
    (tmp_path / "tool").write_text("a compiler")
    task = small_task(tmp_path, more=f'toolchain = ["{tmp_path}"]')
    (listed,) = await outputs_of(task, [f"cat {tmp_path}/tool; ls {task}"], params={"hidden": [task]})
    assert listed.strip() == "a compiler"


async def test_a_link_out_of_the_workspace_is_never_followed(tmp_path):
    task = small_task(tmp_path, stages=2)
    (tmp_path / "outside").mkdir()
    links = (
        f"ln -sf {task}/reference/main.py main.py; rm -r requirements; ln -s {tmp_path}/outside requirements"
    )
    with Provider([Reply(calls=[bash(links)]), Reply("Done.")]) as provider:
        played = await play(task, roles={"agent": provider.endpoint()})
    assert (played.row.outcome, played.row.score) == ("incomplete", 0)
    assert not list((tmp_path / "outside").iterdir())
