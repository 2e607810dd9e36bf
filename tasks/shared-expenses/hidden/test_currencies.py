import pytest
from support import CHOIR, DAY, brief, post, refused, sides

ABROAD = [CHOIR, "currency JPY 0", "currency KWD 3", f"{DAY} rate JPY 0.0062", f"{DAY} rate KWD 3"]


@pytest.mark.case("R3.1", "R3.2", "R3.3", "R3.4")
def test_currency_and_rate_refusals(bench):
    refused(
        bench,
        *ABROAD,
        "currency JPY 0",
        "currency ‸EUR 3 !! duplicate",
        "currency CHF ‸4 !! syntax",
        f"{DAY} rate ‸CHF 1 !! unknown",
        f"{DAY} rate ‸EUR 1 !! syntax",
        f"{DAY} rate JPY ‸0.0 !! amount",
        f"{DAY} pay #a 1 ‸CHF from ana to ben !! unknown",
        f"{DAY} pay #b ‸1.50 JPY from ana to ben !! amount",
        "2030-02-28 pay #c 1 ‸JPY from ana to ben !! no-rate",
    )


@pytest.mark.case("R3.2", "R3.5", capability="migration")
def test_old_slips_stay_euros_beside_other_units(bench):
    post(bench, CHOIR, f"{DAY} spend #e 3 by ana for ben")
    lines = [f"{DAY} spend #k 1.001 KWD by ana for ben=0.005 cy", f"{DAY} refund #r 1 of #e"]
    entries = post(bench, *ABROAD, *lines, f"{DAY} pay #p 2 EUR from cy to dee")["entries"]
    assert [(entries[key]["original"]["currency"], sides(entries[key]["original"])) for key in "ekrp"] == [
        ("EUR", "ana 3.00 / ben 3.00"),
        ("KWD", "ana 1.001 / ben 0.005, cy 0.996"),
        ("EUR", "ana -1.00 / ben -1.00"),
        ("EUR", "cy 2.00 / dee 2.00"),
    ]


@pytest.mark.case("R3.5", "R3.6", capability="conservation")
def test_the_whole_is_converted_once_and_follows_the_original_figures(bench):
    entries = post(
        bench,
        *ABROAD,
        f"{DAY} spend #a 30 JPY by dee for ana=1 ben=12 cy=17",
        "2030-03-02 rate JPY 2",
        "2030-03-02 spend #b 10 JPY by dee for ana ben*2",
    )["entries"]
    assert sides(entries["a"]) == "dee 0.19 / ana 0.01, ben 0.07, cy 0.11"
    assert sides(entries["b"]) == "dee 20.00 / ana 6.00, ben 14.00"


@pytest.mark.case("R3.6", "R3.8", "F2", capability="conservation")
def test_halves_go_to_the_even_cent(bench):
    lines = [f"{DAY} pay #a 0.015 KWD from ana to ben", f"{DAY} pay #b 0.025 KWD from ana to ben"]
    lines += [f"{DAY} spend #c 8 JPY by ana for ben", f"{DAY} refund #d 4 of #c"]
    entries = post(bench, *ABROAD, *lines)["entries"]
    assert [entries[key]["paid"]["ana"] for key in "abcd"] == ["0.04", "0.08", "0.05", "-0.02"]


@pytest.mark.case("R3.3", "R3.4", "R3.7")
def test_a_late_rate_revalues_just_its_own_days(bench):
    slips = [f"2030-03-0{day} pay #d{day} 1000 JPY from ana to ben" for day in (2, 3, 4, 5)]
    post(bench, *ABROAD, "2030-03-05 rate JPY 0.009", *slips)
    report = post(bench, "2030-03-03 rate JPY 0.5", "2030-03-03 rate JPY 0.007")
    assert [report["entries"][f"d{day}"]["owed"]["ben"] for day in (2, 3, 4, 5)] == [
        "6.20",
        "7.00",
        "7.00",
        "9.00",
    ]
    assert brief(report["balances"]) == "ana 29.20, ben -29.20"


@pytest.mark.case("R3.7", "R3.8", capability="conservation")
def test_a_full_refund_cancels_whatever_the_rates_do(bench):
    lines = [f"{DAY} spend #a 700 JPY by dee for ana*4 ben*2 cy", "2030-03-05 rate JPY 0.5"]
    report = post(bench, *ABROAD, *lines, *(f"2030-03-09 refund #r{n} 70 of #a" for n in range(10)))
    assert (brief(report["balances"]), brief(report["entries"]["r0"]["paid"])) == ("", "dee -0.43")
    report = post(bench, f"{DAY} rate JPY 0.00713")
    assert (brief(report["balances"]), brief(report["entries"]["r0"]["paid"])) == ("", "dee -0.50")


@pytest.mark.case("R3.8", capability="conservation")
def test_a_spend_worth_less_than_a_cent_can_be_refunded(bench):
    lines = [f"{DAY} spend #a 0.001 KWD by ana for ben", f"{DAY} refund #r 0.001 of #a"]
    entry = post(bench, *ABROAD, *lines)["entries"]["r"]
    assert (sides(entry), sides(entry["original"])) == (" / ", "ana -0.001 / ben -0.001")
