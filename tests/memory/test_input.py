from collections import Counter

import pytest
from typer.testing import CliRunner

from engram.cli import memory_run
from engram.cli.memory import app
from engram.errors import InputError
from engram.studies.memory import downloads
from engram.studies.memory.series import SHIPPED_SERIES, Series
from tests.memory.examples import SOUND, patch, tiny_series

OWN = ["--repo", "shop", "--prompts", "series"]


def test_the_shipped_series_has_its_stated_shape():
    series = Series(SHIPPED_SERIES)
    series.check_whole()
    assert Counter(prompt.session for prompt in series.prompts) == {1: 14, 2: 13, 3: 3}
    assert all(series.change(prompt) for prompt in series.prompts if prompt.kind == "debugging")
    assert any(prompt.stale for prompt in series.prompts)


def test_an_archive_that_is_not_the_pinned_release_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    name = f"fastapi-{downloads.FASTAPI_SHA256[:12]}"
    downloads.cached(name, lambda folder: (folder / downloads.FASTAPI_ARCHIVE).write_text("another"))
    with pytest.raises(InputError, match="not the pinned release"):
        downloads.unpack_fastapi(tmp_path / "repository")


@pytest.mark.parametrize(
    ("words", "files", "message"),
    [
        (["--repo", "shop"], {}, "--repo needs --prompts"),
        (["--repo", "nowhere", "--prompts", "series"], {}, "--repo nowhere is not a folder"),
        (["--repo", "series", "--prompts", "series"], {}, "folder of its own"),
        (["--prompts", "nowhere"], {}, "nowhere cannot be read"),
        ([*OWN, "--arms", "nots"], {}, "no arm nots"),
        ([*OWN, "--judge", "openai:x"], {}, "Add --model"),
        ([*OWN, "--model", "openai:x", "--judge", "x"], {}, "--judge takes openai:NAME"),
        ([*OWN, "--memory", "m.toml"], {}, "NAME=CONFIG"),
        ([*OWN, "--memory", "Notes=m.toml"], {}, "is taken"),
        ([*OWN, "--memory", "m=m.json"], {"m.json": "{"}, "m.json is not valid JSON"),
        ([*OWN, "--memory", "m=m.toml"], {"m.toml": "url = 'x'"}, "command: is missing"),
        ([*OWN, "--memory", "m=m.toml"], {"m.toml": "command='x'\nmounts=['series/bug']"}, "hidden tests"),
        ([*OWN, "--config", "c.toml"], {"c.toml": "placebo = true"}, "placebo has no meaning"),
        (OWN, {"series/prompts.yaml": "prompts: ["}, "not valid YAML"),
        (OWN, {"series/prompts.yaml": "prompts: " + "[" * 5000}, "more than 10 levels"),
        (OWN, {"series/bug/test_hidden.py": ""}, "needs both hidden tests"),
        (OWN, {"series/bug/reference.patch": patch("other\n", SOUND)}, "reference.patch does not apply"),
        (OWN, {"shop/shop.py": "RATE = 3\n"}, "the key of rate quotes 'RATE = 2'"),
    ],
)
def test_bad_input_is_named_and_leaves_no_run(tmp_path, monkeypatch, words, files, message):
    tiny_series(tmp_path)
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    error = CliRunner().invoke(app, ["run", *words, "--out", "run"]).exception
    assert isinstance(error, InputError) and message in str(error)
    assert not (tmp_path / "run").exists()


def test_a_config_names_its_paths_from_its_own_folder_and_gives_the_judge_an_endpoint(tmp_path):
    (tmp_path / "c.toml").write_text(
        'model = "openai:a"\nrepo = "shop"\nprompts = "series"\nmemory = ["m=m.json"]\n'
        '[roles.judge]\nmodel = "anthropic:b"\napi_key_env = "JUDGE_KEY"\n'
    )
    given = dict.fromkeys(["repo", "memory", "base_url", "api_key_env"]) | {"prompts": "mine"}
    settings, own, _ = memory_run._read_choices(tmp_path / "c.toml", given)
    assert (own.repo, str(own.prompts), own.memory) == (tmp_path / "shop", "mine", [f"m={tmp_path}/m.json"])
    assert {role: e.key_variable for role, e in settings.roles.items()} == {
        "agent": "OPENAI_API_KEY",
        "judge": "JUDGE_KEY",
    }
