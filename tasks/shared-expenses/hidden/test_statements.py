from decimal import Decimal

import pytest
from support import CHOIR, DAY, brief, post, refused, sides, succeeded

YEN = ["currency JPY 0", f"{DAY} rate JPY 0.01"]


def columns(statement):
    return [brief(statement[key]) for key in ("carried", "period", "balances")]


def settle(bench, balances):
    """Checks a plan for these whole-euro balances, and gives its length."""
    slips = [
        f"{DAY} pay #p{n} {abs(euros)} " + (f"from m{n} to hub" if euros > 0 else f"from hub to m{n}")
        for n, euros in enumerate(balances)
    ]
    post(bench, "person hub " + " ".join(f"m{n}" for n in range(len(balances))), *slips)
    due = {f"m{n}": Decimal(euros) for n, euros in enumerate(balances)}
    plan = succeeded(bench.run("settle"))["transfers"]
    for transfer in plan:
        amount = Decimal(transfer["amount"])
        due[transfer["from"]] += amount
        due[transfer["to"]] -= amount
        assert amount > 0 and due[transfer["from"]] <= 0 <= due[transfer["to"]]
    assert not any(due.values())
    return len(plan)


@pytest.mark.case("R4.1", "R4.2", capability="conservation")
def test_a_fix_divides_the_refunds_afresh(bench):
    post(bench, CHOIR, f'{DAY} spend #a 10 by ana for ben "Wrong"', f"{DAY} refund #r 4 of #a")
    report = post(bench, "fix 2030-03-02 spend #a 8 by dee for items", "+ 3 for cy", "+ 1 for ana")
    assert (report["entries"]["a"]["date"], report["entries"]["a"]["note"]) == ("2030-03-02", "")
    assert sides(report["entries"]["r"]) == "dee -4.00 / ana -1.00, cy -3.00"
    assert brief(report["balances"]) == "ana -1.00, cy -3.00, dee 4.00"


@pytest.mark.case("R4.1", "R4.2", "R4.3", "R4.4")
def test_corrections_that_are_refused(bench):
    refused(
        bench,
        CHOIR,
        *YEN,
        f"{DAY} spend #a 10 by ana for ben",
        f"fix {DAY} pay ‸#a 10 from ana to ben !! unknown",
        f"{DAY} refund #r 4 of #a",
        f"fix {DAY} spend ‸#a 3.99 by ana for ben !! refunded",
        f"fix {DAY} spend ‸#a 9000 JPY by ana for ben !! refunded",
        "void #r",
        f"fix {DAY} spend #a 1 JPY by ana for ben",
        "void #a",
        f"fix {DAY} spend ‸#a 10 by ana for ben !! unknown",
        f"{DAY} refund #s 1 of ‸#a !! unknown",
        f"{DAY} spend ‸#a 10 by ana for ben !! duplicate",
        "close 2030-03-31",
        "close ‸2030-03-31 !! closed",
    )


@pytest.mark.case("R4.3", capability="conservation")
def test_voiding_a_refund_redivides_the_later_ones(bench):
    lines = [f"{DAY} spend #a 0.07 by dee for ana*4 ben*2 cy", f"{DAY} refund #r 0.03 of #a"]
    entries = post(bench, CHOIR, *lines, f"{DAY} refund #s 0.03 of #a")["entries"]
    assert brief(entries["s"]["owed"]) == "ana -0.01, ben -0.01, cy -0.01"
    report = post(bench, "void #r", f"{DAY} refund #t 0.04 of #a")
    assert set(report["entries"]) == {"a", "s", "t"}
    assert (brief(report["entries"]["s"]["owed"]), brief(report["balances"])) == ("ana -0.02, ben -0.01", "")


@pytest.mark.case("R4.3", "F3")
def test_a_voided_spend_takes_its_refunds_along(bench):
    report = post(bench, CHOIR, f"{DAY} spend #a 10 by ana for ben", f"{DAY} refund #r 4 of #a", "void #a")
    assert (report["entries"], brief(report["balances"])) == ({}, "")
    refused(bench, f"{DAY} pay ‸#r 1 from ana to ben !! duplicate")


@pytest.mark.case("R4.4", "R4.5", "R4.7")
def test_a_statement_is_cut_by_date_at_its_own_line(bench):
    lines = ["2030-03-31 spend #a 10 by ana for ben", "2030-04-01 refund #r 4 of #a"]
    assert brief(post(bench, CHOIR, *lines)["pending"]) == ""
    report = post(bench, "2030-03-05 pay #p 1 from cy to dee", "close 2030-03-31", "void #p")
    (statement,) = report["statements"]
    assert statement["through"] == "2030-03-31"
    assert columns(statement) == ["", *["ana 10.00, ben -10.00, cy 1.00, dee -1.00"] * 2]
    assert (brief(report["pending"]), brief(report["balances"])) == (
        "cy -1.00, dee 1.00",
        "ana 6.00, ben -6.00",
    )


@pytest.mark.case("R4.5", "R4.6", "R4.7", "R3.7", capability="conservation")
def test_a_late_rate_is_carried_exactly_once(bench):
    lines = [f"{DAY} spend #a 1000 JPY by ana for ben", "2030-04-02 refund #r 500 of #a"]
    post(bench, CHOIR, *YEN, *lines, "close 2030-03-31")
    report = post(bench, f"{DAY} rate JPY 0.012", "close 2030-04-30", "close 2030-05-31")
    assert [columns(statement) for statement in report["statements"]] == [
        ["", "ana 10.00, ben -10.00", "ana 10.00, ben -10.00"],
        ["ana 2.00, ben -2.00", "ana -6.00, ben 6.00", "ana 6.00, ben -6.00"],
        ["", "", "ana 6.00, ben -6.00"],
    ]
    assert brief(report["pending"]) == ""


@pytest.mark.case("R4.1", "R4.6", capability="conservation")
def test_a_fix_can_move_an_entry_out_of_an_old_statement(bench):
    lines = [f"{DAY} pay #p 5 from ana to ben", "close 2030-03-31", "close 2030-04-30"]
    report = post(bench, CHOIR, *lines, "fix 2030-05-01 pay #p 7 from ana to ben", "close 2030-05-31")
    assert columns(report["statements"][2]) == ["ana -5.00, ben 5.00", *["ana 7.00, ben -7.00"] * 2]


@pytest.mark.case("R4.8")
def test_a_whole_choir_settles(bench):
    assert succeeded(bench.run("settle"))["transfers"] == []
    debts = [-(n * n + 3) for n in range(38)]
    assert settle(bench, [*debts, 1000, -sum(debts) - 1000]) < 40


@pytest.mark.case("R4.8", "R4.9")
def test_circles_that_cancel_save_transfers(bench):
    assert settle(bench, [90, 83, 71, 64, -50, -40, -61, -22, -58, -13, -35, -29]) == 8
