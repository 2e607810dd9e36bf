import json
import sys

import pytest
from markdown_it import MarkdownIt

import engram
from engram.cli import main
from engram.report import numbers
from tests.analysis.examples import small_run, table_report

ARM = "<b>a|b</b>_$x$&\\input{y}\x1b[2J"


@pytest.fixture
def command(monkeypatch, capsys):
    def run(*words):
        monkeypatch.setattr(sys, "argv", ["engram", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return run


def test_names_stay_text_in_every_format(tmp_path):
    rows = [(task, arm, task * len(arm)) for task in (1, 2, 3) for arm in ("baseline", ARM)]
    report = table_report(tmp_path, "task,arm,score", rows)
    assert "\x1b" not in report.to_text()
    assert "<b>a|b" not in report.to_html()
    assert ">&lt;b&gt;a|b&lt;/b&gt;_$x$&amp;" in MarkdownIt().enable("table").render(report.to_markdown())
    tables = "".join(line for line in report.to_latex().splitlines() if not line.startswith("%"))
    assert r"\_\$x\$\&\textbackslash{}input\{y\}" in tables
    assert r"\input" not in tables


@pytest.mark.parametrize(
    ("ratio", "text"),
    [(0.45, "−55%"), (1, "0%"), (1.0099, "+1%"), (0.998, "−0.2%"), (0.002, "−99.8%"), (25, "×25")],
)
def test_how_a_ratio_is_written(ratio, text):
    assert numbers.change(ratio) == text


def test_the_commands(tmp_path, command):
    run = small_run(tmp_path / "run")
    status, printed, _ = command("report", run.path)
    assert (status, printed[:12]) == (0, "Coding time:")
    files = {"--html": tmp_path / "r.html", "--markdown": tmp_path / "r.md", "--latex": tmp_path / "r.tex"}
    _, printed, _ = command("report", run.path, "--json", *(word for pair in files.items() for word in pair))
    promised = {"arm", "versus", "metric", "kind", "estimate", "low", "high", "pairs", "verdict"}
    assert promised <= set(json.loads(printed)["contrasts"][0])
    assert all("bank against baseline" in path.read_text() for path in files.values())
    assert json.loads(command("ledger", tmp_path, "--json")[1])[0]["status"] == "reconciled"
    assert "departures" in command("ledger", tmp_path)[1]
    assert command("export", run.path, "--review", 2)[0] == 0
    assert len(list(run.path.glob("review/s*.html"))) == 2


def test_the_page_is_the_same_whenever_its_transcripts_are_read(tmp_path):
    run = small_run(tmp_path / "run", learning_tasks=1)
    early, late = (engram.analyze(engram.load(run.path, transcripts=now)).to_html() for now in (True, False))
    assert early == late
    assert early.count('class="packed"') == 9


def test_bad_usage_is_a_message_and_status_2(tmp_path, command):
    run = small_run(tmp_path / "run")
    for words, message in [
        (["report"], "Name a run"),
        (["report", tmp_path / "absent"], "does not exist"),
        (["report", tmp_path], "Name a run inside it"),
        (["report", run.path, "--html", run.results_path], "is an input"),
        (["ledger", tmp_path / "absent"], "not a folder"),
        (["export", tmp_path, "--review", 1], "not a run"),
    ]:
        status, printed, error = command(*words)
        assert (status, printed) == (2, "")
        assert message in error
