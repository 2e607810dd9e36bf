import sys

import pytest

from engram.cli import main
from engram.cli.choices import read_choices
from tests.runs import small_task

LOCAL = ["--model", "openai:m", "--base-url", "http://127.0.0.1:9"]


@pytest.fixture
def refusal(tmp_path, monkeypatch, capsys):
    """The message of a command that must end with status 2 and leave no run behind."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    small_task(tmp_path)

    def refused(*words):
        monkeypatch.setattr(sys, "argv", ["engram", *words])
        with pytest.raises(SystemExit) as ending:
            main()
        assert ending.value.code == 2 and not list(tmp_path.rglob("manifest.json"))
        return capsys.readouterr().err

    return refused


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--tasks", "adress-pool"], "Did you mean address-pool?"),
        (["--model", "gpt"], "--model takes openai:NAME or anthropic:NAME"),
        (["--model", "openai:m"], "OPENAI_API_KEY is not set"),
        (["--agent", "builtin"], "needs a model"),
        (["--agent", "nobody"], "There is no agent called 'nobody'"),
        (["--base-url", "http://127.0.0.1:9"], "--base-url needs a model"),
        (
            ["--model", "openai:m", "--base-url", "localhost:9"],
            "--base-url: 'localhost:9' must start with http",
        ),
        (["--repeats", "0"], "--repeats: Input should be greater than 0"),
        (["--max-minutes", "nan"], "--max-minutes"),
        (["--cluster", "ray://head:10001"], "--cluster takes `auto` or the head's HOST:PORT"),
        (["--sandbox", "docker"], "--sandbox"),
        ([*LOCAL, "--max-cost", "5"], "the price of openai:m is unknown"),
        (["--out", "count"], "count already holds something"),
        (["--out", "count/runs/1"], "would lie inside the task"),
        (["--config", "absent.toml"], "absent.toml cannot be read"),
    ],
)
def test_bad_options(refusal, words, message):
    assert message in refusal("run", "--tasks", "count", *words)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("repeats = ", "run.toml is not valid TOML"),
        ("repeat = 2", "run.toml: repeat: unknown key"),
        ("seed = 1\nSeed = 2", "run.toml: seed is there twice"),
        ("[roles.agent]\nmodel = 'openai:m'\nkey = 'x'", "run.toml: roles.agent.key: unknown key"),
    ],
)
def test_a_broken_config(refusal, tmp_path, text, message):
    (tmp_path / "run.toml").write_text(text)
    assert message in refusal("run", "--tasks", "count", "--config", "run.toml")


def test_a_broken_task(refusal, tmp_path):
    (tmp_path / "count/task.toml").write_text('title = "T"\nstages = "count"')
    assert "count/task.toml: stages: Input should be a valid list" in refusal("run", "--tasks", "count")


@pytest.mark.parametrize("command", ["resume", "status"])
def test_a_folder_that_is_not_a_run(refusal, command):
    assert "count is not a run" in refusal(command, "count")


def test_only_shipped_references_run_without_bubblewrap(refusal, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    message = refusal("run", "--tasks", "address-pool", *LOCAL)
    assert "apt-get install bubblewrap" in message and "--sandbox none" in message


def test_a_config_reads_as_people_save_it_and_the_command_line_wins(tmp_path):
    text = "Max-Cost = 5\nrepeats = 2\nout = 'runs/a'\n\n[Roles.Agent]\nmodel = 'openai:a'\n"
    text += "base-url = 'http://127.0.0.1:9'\nprice = { input = 1, output = 2 }\nparameters = { topK = 3 }\n"
    (tmp_path / "run.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    choices = read_choices(tmp_path / "run.toml", {"repeats": 4, "user": "openai:b", "seed": 0})
    settings = choices.settings
    assert (settings.max_cost, settings.repeats, settings.agent) == (5, 4, "builtin")
    assert (choices.out, settings.roles["agent"].parameters) == (tmp_path / "runs/a", {"topK": 3})
    assert (settings.roles["user"].base_url, settings.roles["user"].price) == ("http://127.0.0.1:9", None)
    assert (
        read_choices(tmp_path / "run.toml", {"user": "anthropic:c"}).settings.roles["user"].base_url is None
    )


def test_a_key_that_happens_to_be_set_names_no_model(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    settings = read_choices(None, {}).settings
    assert (settings.agent, settings.roles) == ("reference", {})
