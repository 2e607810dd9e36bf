"""All that happens before the first model call."""

import re

import pytest

from engram.store.run import Run
from engram.tasks.catalogue import shipped_folders
from tests.banks.examples import LEAK, suite, write_config, write_skill
from tests.banks.test_loading import REAL_BANK, needs_real_bank
from tests.provider import Provider
from tests.runs import model_options, rows, solver

TRANSFER = [path for path in shipped_folders().values() if path.parent.name == "transfer_tasks"]


@pytest.mark.parametrize("verb", ["run", "evaluate"])
def test_a_bank_with_part_of_a_reference_is_refused_with_no_model_call(tmp_path, command, verb):
    suite(tmp_path)
    write_skill(tmp_path / "mine", body=LEAK)
    with Provider(solver) as provider:
        said = command(verb, *write_config(tmp_path, provider), "--bank", "mine", "--out", "run", status=1)
    assert re.search(r"reject +mine/quokka-habits/SKILL.md:\d+.* tasks/unseen1/reference/helper.py", said)
    assert provider.requests == [] and not (tmp_path / "run").exists()


@pytest.mark.slow
@pytest.mark.parametrize("task", TRANSFER, ids=lambda path: path.name)
def test_part_of_each_shipped_transfer_reference_is_refused(tmp_path, command, task):
    largest = max((task / "reference").rglob("*.py"), key=lambda path: path.stat().st_size)
    lines = largest.read_text().splitlines(keepends=True)
    write_skill(tmp_path / "mine", body=f"```python\n{''.join(lines[len(lines) // 3 :][:60])}```")
    with Provider(solver) as provider:
        said = command("evaluate", "--tasks", task, "--bank", "mine", *model_options(provider), status=1)
    assert largest.name in said and provider.requests == []


@pytest.mark.slow
@needs_real_bank
@pytest.mark.skipif(not TRANSFER, reason="no transfer task is shipped")
def test_a_real_bank_passes_the_audit(command):
    said = command("evaluate", "--bank", REAL_BANK, "--placebo", "--dry-run")
    assert "29 skills" in said and "Audit: pass" in said


def test_a_waiver_lets_a_bank_through_in_view_and_a_resume_names_a_changed_bank(tmp_path, command):
    suite(tmp_path)
    write_skill(tmp_path / "mine", body=LEAK)
    words = ["evaluate", "--tasks", "tasks", "--bank", "mine", "--repeats", 1, "--out", "run"]
    key = re.search(r"\[key (\w+)\]", command(*words, status=1))[1]
    (tmp_path / "waivers.toml").write_text(f'[[waivers]]\nkey = "{key}"\nreason = "A textbook routine."\n')
    command(*words, "--waivers", "waivers.toml")
    assert Run(tmp_path / "run").manifest.banks["mine"].waived == ["A textbook routine."]
    assert [(row["task"], row["arm"]) for row in rows(tmp_path / "run")] == [
        ("unseen1", "baseline"),
        ("unseen1", "mine"),
    ]
    (tmp_path / "mine/.DS_Store").touch()
    command("resume", "run")
    write_skill(tmp_path / "mine", "another")
    assert f"the bank mine has changed in {tmp_path / 'mine'}" in command("resume", "run", status=2)


def test_a_dry_run_prints_the_plan_and_what_its_range_rests_on(tmp_path, command):
    suite(tmp_path)
    with Provider(solver) as provider:
        config = write_config(tmp_path, provider, 'user = "scripted"')
        said = command("evaluate", *config, "--placebo", "--repeats", 2, "--dry-run")
        unpriced = ["evaluate", "--tasks", "tasks", *model_options(provider), "--dry-run"]
        assert "Cost: unknown" in command(*unpriced)
        assert "price of openai:test-model is unknown" in command(*unpriced, "--max-cost", 5, status=2)
    assert "Arms: baseline, distilled, placebo" in said and "In all: 8 trajectories" in said
    # 8 stages of 15 x 20,400 to 100 x 80,800 tokens, and 2 distilled at 11,000 to 3 x 43,000.
    assert "Cost: $2.47 to $64.90." in said and "assumptions" in said
    assert provider.requests == [] and not (tmp_path / "runs").exists()
    listed = command("run", "--tasks", "tasks", "--model", "anthropic:claude-sonnet-4-5", "--dry-run")
    assert "at the price from genai-prices" in listed


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run --placebo", "--placebo needs a bank"),
        ("run --bank nowhere", "The bank nowhere does not exist"),
        ("run --bank mine --out mine/run", "would lie inside the bank"),
        ("run --evolve no-such-program", "there is no program called no-such-program"),
        ("run --evolve builtin", "Add --model"),
        ("run --bank mine --preload-skills --config small.toml", "too long for --preload-skills"),
        ("run --evolve true --tasks tasks/unseen1", "names no learning task"),
        ("evaluate --bank mine --tasks tasks/learn1", "names no transfer task"),
        ("evaluate", "Add --model"),
    ],
)
def test_a_mistake_is_named_before_anything_starts(tmp_path, command, words, message):
    suite(tmp_path)
    write_skill(tmp_path / "mine")
    (tmp_path / "small.toml").write_text('[roles.agent]\nmodel = "openai:tiny"\ncontext_window = 50\n')
    verb, *more = words.split()
    assert message in command(verb, "--tasks", "tasks", *more, status=2)
    assert not (tmp_path / "runs").exists()
