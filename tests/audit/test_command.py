import json

import pytest
from typer.testing import CliRunner

from analysis.browser import CHROMIUM, offline_page
from engram.audit.api import audit_folder, audit_tasks
from engram.audit.page import audit_page
from engram.cli import build_app
from engram.errors import InputError
from engram.events import JobFinished, ToolCall, dump_event
from engram.store.objects import Objects
from engram.studies.verify.overlap import overlaps
from engram.tasks.task import Task
from tests.audit.examples import SOLUTION, STAGE, renamed, river_task, skill, write


def audit(*words):
    return CliRunner().invoke(build_app(), ["audit", *map(str, words)], catch_exceptions=False)


def test_json_lists_passing_pairs_only_with_all(tmp_path):
    write(
        tmp_path, {"bank/leak.md": skill(renamed(SOLUTION)), "bank/fine.md": "Fine.", "answer.py": SOLUTION}
    )
    words = tmp_path / "bank", "--against", tmp_path / "answer.py", "--json"
    few, every = audit(*words), audit(*words, "--all")
    assert (few.exit_code, json.loads(few.stdout)["verdict"]) == (1, "reject")
    pairs = [(f["suspect"], f["protected"], f["verdict"]) for f in json.loads(every.stdout)["findings"]]
    assert pairs == [
        (str(tmp_path / "bank/leak.md"), str(tmp_path / "answer.py"), "reject"),
        (str(tmp_path / "bank/fine.md"), str(tmp_path / "answer.py"), "pass"),
    ]
    assert json.loads(few.stdout)["findings"] == json.loads(every.stdout)["findings"][:1]


def test_fail_on_decides_the_status_of_a_review(tmp_path, river):
    words = write(tmp_path, {"blob": bytes(99)}), "--against", river.path
    assert (audit(*words).exit_code, audit(*words, "--fail-on", "review").exit_code) == (0, 1)


def test_a_waiver_shows_follows_a_move_and_lapses_with_an_edit(tmp_path, protected):
    bank = write(tmp_path / "bank", {"a.md": skill(SOLUTION), "logo.png": bytes(99)})
    first = audit_folder(bank, protected)
    keys = [first.findings[0].key, first.unread[0].key]
    waivers = tmp_path / "waivers.toml"
    waivers.write_text("".join(f'[[waivers]]\nkey = "{key}"\nreason = "Seen and fine."\n' for key in keys))
    (bank / "a.md").rename(bank / "b.md")
    waived = audit_folder(bank, protected, waivers=waivers)
    assert (waived.verdict, waived.findings[0].verdict) == ("pass", "reject")
    assert waived.summary().count("Seen and fine.") == audit_page(waived, "bank").count("Seen and fine.") == 2
    write(bank, {"b.md": skill(SOLUTION + "more = 1\n")})
    edited = audit_folder(bank, protected, waivers=waivers)
    assert (edited.verdict, edited.unused_waivers) == ("reject", keys[:1])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["nowhere"], "nowhere does not exist"),
        (["bank", "--against", "nowhere"], "no task or folder called 'nowhere'"),
        (["bank", "--against", "empty"], "no text to protect in empty"),
        (["empty", "--against", "bank"], "empty holds no files"),
        (["--against", "bank"], "need a PATH"),
        (["bank", "--against", "bank", "--waivers", "w.toml"], "w.toml: waivers.1.reason"),
        (["bank", "--html", "nowhere/a.html"], "cannot be written"),
    ],
)
def test_bad_input_is_named(tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(
        write(tmp_path, {"bank/a.md": "Fine.", "w.toml": '[[waivers]]\nkey = "a"\nreason = " "'})
    )
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match=message):
        audit(*words)


def test_a_run_is_read_through_its_logs_and_workspaces(tmp_path, protected):
    run = write(tmp_path / "run", {"manifest.json": "{}"})
    workspace = write(tmp_path / "workspace", {"requirements/1.md": STAGE, "main.py": renamed(SOLUTION)})
    finished = JobFinished(
        folders={"workspace": Objects(run / "objects", durable=False).put_folder(workspace)}
    )
    seen = ToolCall(tool="bash", arguments={}, output=SOLUTION, failed=False, started=0)
    write(run, {"jobs/trajectory/river/baseline/1.jsonl": dump_event(finished, 1)})
    write(run, {"jobs/trajectory/other/baseline/1.jsonl": dump_event(seen, 1) + dump_event(finished, 1)})
    result = audit_folder(run, protected)
    assert {finding.suspect.partition("trajectory/")[2] for finding in result.findings} == {
        "river/baseline/1/workspace/main.py",  # and not its own stage, which it was given
        "other/baseline/1/workspace/main.py",
        "other/baseline/1/workspace/requirements/1.md",
        "other/baseline/1.jsonl",
    }
    assert result.unread == []


def test_a_proof_compares_a_draft_with_the_shipped_tasks(tmp_path, river, monkeypatch):
    monkeypatch.setattr("engram.studies.verify.overlap.shipped_folders", lambda: {"river": river.path})
    drafts = [river_task(tmp_path, "copied", renamed(SOLUTION)), river_task(tmp_path, "own", "print(1)\n")]
    problems, _ = overlaps(drafts)
    assert ["solutions overlap" in problem for problem in problems["copied"]] == [True]
    assert problems["own"] == []
    assert overlaps([river_task(tmp_path, "river")])[0] == {"river": []}  # a new version of itself


@pytest.mark.slow
@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_page_shows_a_script_as_text_and_draws_both_maps(tmp_path, river):
    script = "</td><script>document.title = 'ran'</script>"
    path = river_task(tmp_path, "learner", SOLUTION.replace("curtailed at", script)).path
    (path / "task.toml").write_text('title = "L"\nstages = ["count"]\nsplit = "learning"\n')
    suite = [Task(path), river]
    with offline_page() as page:
        page.set_content(audit_page(audit_tasks(suite), "<b>suite</b>", suite))
        assert script in page.inner_text("body")
        assert (page.locator("script").count(), page.title()) == (0, "Leakage audit: reject · Engram")
        assert (page.locator(".map").count(), page.locator(".map td.reject").count()) == (2, 1)
