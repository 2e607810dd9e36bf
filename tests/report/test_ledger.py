import pytest

import engram
from engram import events as ev
from engram.store.manifest import BankEntry
from tests.analysis.examples import reseal, rewrite, said, small_run


@pytest.fixture
def run(tmp_path):
    return small_run(tmp_path / "runs" / "one")


def only_row(run):
    (row,) = engram.ledger(run.path.parents[1]).to_dict("records")
    return row


def edit(path, change):
    path.write_text(change(path.read_text()))


def test_a_row_holds_the_record(run):
    row = only_row(run)
    assert (row["status"], row["date"][:10]) == ("reconciled", "2026-09-21")
    assert row["models"]["agent"] == "openai:simulated"
    assert row["bank_hashes"] == {"bank": run.manifest.banks["bank"].folder}
    assert row["result"].startswith("bank against baseline: coding time −")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda text: text.replace("delivered,0.", "delivered,0.99", 1), "line 2: score is 0.99"),
        (lambda text: text[: text.index("task-04,bank")], "no row for task-04/bank/1"),
        (lambda text: text + text.splitlines()[1], "line 10: an extra row"),
        (lambda text: text.replace("score", "points"), "no column score"),
        (lambda text: "", "no column task"),
    ],
)
def test_an_edited_table_withholds_the_figures(run, change, reason):
    before = engram.analyze(run.path).effects
    edit(run.results_path, change)
    row = only_row(run)
    assert (row["status"], row["result"], row["contrasts"]) == ("unreconciled", "withheld", [])
    assert reason in row["reason"]
    report = engram.analyze(run.path)
    assert report.effects == before
    assert "does not reconcile" in said(report)


def test_a_departure_cannot_be_edited_out_of_the_manifest(tmp_path):
    run = small_run(tmp_path / "runs" / "one", sandbox="none")
    edit(run.manifest_path, lambda text: text.replace('"none"', '"bwrap"'))
    assert only_row(run)["result"] == "withheld"
    assert "manifest.json was changed" in only_row(run)["reason"]


def test_a_table_that_lags_a_live_run_is_not_an_edit(run):
    log = run.log_path("grade/task-01/bank/1")
    whole = log.read_bytes()
    rewrite(run, "grade/task-01/bank/1", lambda events: [])
    log.write_bytes(whole)
    assert only_row(run)["status"] == "stale"
    assert only_row(run)["contrasts"][0]["pairs"] == 4


def test_departures_come_from_the_record(tmp_path):
    run = small_run(tmp_path / "runs" / "one", sandbox="none", roles={"agent": {"model": "openai:m"}})
    reseal(run, banks={"bank": BankEntry(folder="0", skills=[], audit="review", waived=["boilerplate"])})
    hit = ev.TrajectoryEnded(outcome="budget", detail="minutes")
    rewrite(run, "trajectory/task-02/bank/1", lambda events: [*events[:-2], hit, events[-1]])
    rewrite(run, "trajectory/task-01/bank/1", lambda events: [ev.AttemptFailed(cause="x", gave_up=True)])
    expected = {"no sandbox", "scripted user", "waived finding", "1 missing pair", "1 budget hit in bank"}
    assert expected <= set(only_row(run)["departures"])


def test_one_damaged_run_hides_no_other(run):
    small_run(run.path.parent / "two", seed=1)
    edit(run.log_path("grade/task-01/bank/1"), lambda text: "nonsense\n" + text)
    rows = engram.ledger(run.path.parent)
    assert list(rows["status"]) == ["unreadable", "reconciled"]
    assert "1.jsonl, line 1" in rows["reason"][0]
