import pytest
from support import CHOIR, DAY, brief, post, refused, sides


@pytest.mark.case("R2.1", "R2.3", capability="conservation")
def test_a_mixed_list_is_rounded_once(bench):
    entries = post(
        bench,
        CHOIR,
        f"{DAY} spend #a 1 by ana=0.30 ben cy*2 for ana=10.4% ben=10.3% cy=0.50 dee",
        f"{DAY} spend #b 10 by ana=100% for ben=4 cy=60% dee",
    )["entries"]
    assert sides(entries["a"]) == "ana 0.30, ben 0.23, cy 0.47 / ana 0.11, ben 0.10, cy 0.50, dee 0.29"
    assert sides(entries["b"]) == "ana 10.00 / ben 4.00, cy 6.00"


@pytest.mark.case("R2.2", "R2.3")
def test_lists_that_do_not_fit(bench):
    refused(
        bench,
        CHOIR,
        f"{DAY} spend #a 1 by ana ‸for ana=33.33% ben=33.33% cy=33.33% !! split",
        f"{DAY} spend #b 10 ‸by ana=9.99 for ben !! split",
        f"{DAY} spend #c 10 by ana ‸for ben=5 cy=50.01% dee !! split",
        f"{DAY} spend #d 10 by ana=5 ‸ana for ben !! duplicate",
    )


@pytest.mark.case("R2.4", "R2.5", capability="parsing")
def test_sums_are_exact_and_go_left_to_right(bench):
    sums = {
        "10/3*3": "10.00",
        "10-3-2": "5.00",
        "24/4/2": "3.00",
        "2+3*4": "14.00",
        "(1-3)*(0.1-0.3)": "0.40",
    }
    sums |= {"(" * 20 + "07" + ")" * 20 + "+(1)": "8.00", "0.005*2": "0.01"}
    report = post(bench, CHOIR, *(f"{DAY} pay #s{n} ={text} from ana to ben" for n, text in enumerate(sums)))
    assert [report["entries"][f"s{n}"]["paid"]["ana"] for n in range(len(sums))] == list(sums.values())


@pytest.mark.case("R2.4", "R2.5", capability="parsing")
def test_faults_inside_a_sum_are_located(bench):
    malformed = ["=2*‸*3", "=(1+2‸", "=1+2‸)", "=‸-1+5", "=2‸(3)", "=‸", "=1‸e2", "=4+‸", "=(‸)"]
    malformed.append("=" + "(" * 20 + "‸" + "(" * 2000 + "1" + ")" * 2020)
    faults = [(text, "syntax") for text in malformed]
    faults += [(text, "amount") for text in ("‸=1/(2-2)", "‸=10/3", "‸=1-2")]
    refused(
        bench,
        CHOIR,
        *(f"{DAY} pay #s{n} {text} from ana to ben !! {code}" for n, (text, code) in enumerate(faults)),
    )


@pytest.mark.case("R2.6", capability="conservation")
def test_items_are_not_rounded_one_by_one(bench):
    entries = post(
        bench,
        CHOIR,
        f"{DAY} spend #a 3 by dee for items",
        *["+ 0.10 for ana ben cy"] * 30,
        f'{DAY} spend #b 10 by dee for items "Voucher"',
        '  + =2*4 for ana ben=25% "Soup"',
        "",
        "  ; overleaf",
        "  + 6 for ben=1 cy",
    )["entries"]
    assert brief(entries["a"]["owed"]) == "ana 1.00, ben 1.00, cy 1.00"
    assert (entries["b"]["note"], brief(entries["b"]["owed"])) == ("Voucher", "ana 4.29, ben 2.14, cy 3.57")


@pytest.mark.case("R2.7", "R1.3", capability="parsing")
def test_a_bill_and_its_items_are_one_instruction(bench):
    refused(
        bench,
        CHOIR,
        "  ‸+ 1 for ana !! syntax",
        f"{DAY} spend #a 5 by ‸zed for items !! unknown",
        "+ 1 for ana",
        f"{DAY} spend #b 5 by ana for items",
        "+ 1 for ana",
        "+ 1 ‸for ben=2 !! split",
        "+ 1 for cy",
        f"{DAY} spend #c 5 by ana for ‸items !! split",
        f"{DAY} spend #b 5 by ana for ben",
        "‸+ 1 for ana !! syntax",
    )


@pytest.mark.case("R2.8", capability="conservation")
def test_refunds_in_dribs_leave_nobody_a_cent_out(bench):
    post(bench, CHOIR, f"{DAY} spend #a 0.70 by ana*3 dee*4 for ana*4 ben*2 cy")
    report = post(bench, *(f"{DAY} refund #r{n} 0.02 of #a" for n in range(35)))
    assert brief(report["balances"]) == ""
    assert sides(report["entries"]["r0"]) == "ana -0.01, dee -0.01 / ana -0.01, ben -0.01"


@pytest.mark.case("R2.8")
def test_refunds_follow_the_order_of_posting(bench):
    lines = [f"{DAY} spend #a 0.05 by dee for ana*3 ben*2", "2030-03-09 refund #z 0.02 of #a"]
    entries = post(
        bench, CHOIR, *lines, "2030-03-02 refund #b 0.01 of #a", "2030-03-01 refund #c 0.02 of #a"
    )["entries"]
    assert [brief(entries[key]["owed"]) for key in "zbc"] == [
        "ana -0.01, ben -0.01",
        "ana -0.01",
        "ana -0.01, ben -0.01",
    ]


@pytest.mark.case("R2.9")
def test_only_what_is_left_of_a_spend_is_refunded(bench):
    refused(
        bench,
        CHOIR,
        f"{DAY} spend #a 10 by ana for ben",
        f"{DAY} pay #p 10 from ana to ben",
        f"{DAY} refund #r 6 of #a",
        f"{DAY} refund #s ‸4.01 of #a !! too-much",
        f"{DAY} refund #t 1 of ‸#p !! unknown",
        f"{DAY} refund #u 1 of ‸#r !! unknown",
        f"{DAY} refund #v 4 of #a",
    )
