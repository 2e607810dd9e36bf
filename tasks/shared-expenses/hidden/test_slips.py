from itertools import count

import pytest
from support import CHOIR, DAY, brief, located, post, refused, sides, succeeded


@pytest.mark.case("R1.1", "R1.2", "R1.7", "R1.8", "R1.12")
def test_the_book_lasts_and_lists_everybody(bench):
    bench.write("a.txt", f"person Ana BEN fore_2\n{DAY} pay #p 0.05 from aNa to ben\n")
    succeeded(bench.run("post", "a.txt"))
    report = post(bench, "person ana", f"{DAY} pay #P 0.050 from Ben to ana")
    assert report["balances"] == {"ana": "0.00", "ben": "0.00", "fore_2": "0.00"}
    entry = report["entries"]["p"]
    assert (entry["date"], entry["note"], sides(entry)) == (DAY, "", "ana 0.05 / ben 0.05")
    for arguments in (["post", "absent.txt"], ["dance"]):
        result = bench.run(*arguments)
        assert result.code == 2 and result.stderr.strip()


@pytest.mark.case("R1.3", "R1.7", "R1.8", capability="parsing")
def test_a_faulty_line_leaves_no_trace_and_a_faulty_file_none(bench):
    refused(
        bench,
        "person ana ben",
        "person cy ‸9lives !! syntax",
        f"{DAY} pay #a 5 from ana to ‸cy !! unknown",
        f"{DAY} pay #a 5 from ana to ben",
        f"{DAY} pay ‸#a 6 from ana to ben !! duplicate",
    )
    report = succeeded(bench.run("report"))
    assert (report["balances"], report["entries"]) == ({}, {})


@pytest.mark.case("R1.3", capability="conservation")
def test_a_post_cut_short_is_whole_or_absent(bench):
    post(bench, CHOIR)
    wire = bench.tripwire()
    for point in count(1):
        slips = f"{DAY} pay #a{point} 1 from ana to ben\n{DAY} pay #b{point} 1 from ben to ana\n"
        wire.kill_at(point)
        bench.run("post", "-", stdin=slips, tripwire=wire)
        report = succeeded(bench.run("report"))
        assert report["balances"] == dict.fromkeys(["ana", "ben", "cy", "dee"], "0.00")
        if not wire.tripped:
            break
    assert f"b{point}" in report["entries"]


@pytest.mark.case("R1.4", "R1.5", capability="parsing")
def test_notes_hold_semicolons_escapes_and_odd_breaks(bench):
    text = '\ufeffperson\tana ben;cy\r\n \t\r\n; "open\r\n'
    text += f'  {DAY} pay #a 1 from ana to ben "a; \\"b\\" \\\\";c\r\n'
    text += f'{DAY} spend #b 1 by ana for ben "x\u2028y\x0c for  Zoë\\\\n"'
    report = succeeded(bench.run("post", "-", stdin=text))
    assert set(report["balances"]) == {"ana", "ben"}
    assert [report["entries"][key]["note"] for key in "ab"] == ['a; "b" \\', "x\u2028y\x0c for  Zoë\\n"]


@pytest.mark.case("R1.3", "R1.4", "R1.5", capability="parsing")
def test_columns_count_characters(bench):
    slip = DAY + "\tpay #{}\t1 from ana to ben"
    refused(
        bench,
        CHOIR,
        slip.format("a") + ' "寿司 \\"é\\"" ‸again !! syntax',
        slip.format("b") + ' "café \\\\ ‸\\n" !! syntax',
        slip.format("c") + ' ‸"never shut\\" ; really !! syntax',
    )
    content = "\ufeffperson 1\r\nperson ana ; é".encode() + b"\xe9\n"
    assert located(bench.run("post", "-", stdin=content)) == [(1, 8, "syntax"), (2, 15, "encoding")]


@pytest.mark.case("R1.6", "R1.7", "R1.8", "R1.10", "R1.12", capability="parsing")
def test_misplaced_and_missing_words(bench):
    refused(
        bench,
        CHOIR,
        "‸2030-02-29 pay #a 1 from ana to ben !! date",
        "‸20300301 pay #b 1 from ana to ben !! syntax",
        f"{DAY} ‸Pay #c 1 from ana to ben !! syntax",
        f"{DAY} pay ‸d 1 from ana to ben !! syntax",
        f"{DAY} pay #e 1 from ana to‸   ; whom? !! syntax",
        f"{DAY} spend #f 1 by ana for‸ !! syntax",
        f"{DAY} spend #g 1 by ana for ben ‸cy*0 !! syntax",
        f"{DAY} spend #h 1 by ana for ben cy ‸Ben*2 !! duplicate",
        f"{DAY} pay #i 1 from ana to ‸ANA !! duplicate",
        "person eve ‸items !! syntax",
    )


@pytest.mark.case("R1.9", capability="parsing")
def test_what_is_not_an_amount(bench):
    words = ["0.00", "-5", "1.505", "1e3", ".5", "5.", "1_000", "NaN", "١٢", "1/2"]
    refused(
        bench, CHOIR, *(f"{DAY} pay #p{n} ‸{word} from ana to ben !! amount" for n, word in enumerate(words))
    )


@pytest.mark.case("R1.9", "R1.10", "R1.11", capability="conservation")
def test_odd_cents_go_to_those_who_lost_most(bench):
    entries = post(
        bench,
        CHOIR,
        f"{DAY} spend #a 1 by ana for ana*4 ben*2 cy",
        f"{DAY} spend #b 0.01 by ana for ana ben*3 cy*2",
        f"{DAY} spend #c 999999999999999.98 by ana for ben cy*2",
    )["entries"]
    assert brief(entries["a"]["owed"]) == "ana 0.57, ben 0.29, cy 0.14"
    assert brief(entries["b"]["owed"]) == "ben 0.01"
    assert brief(entries["c"]["owed"]) == "ben 333333333333333.33, cy 666666666666666.65"


@pytest.mark.case("R1.7", "R1.11", "F1", capability="conservation")
def test_the_longest_standing_member_gets_a_tied_cent(bench):
    post(bench, "person zoe max")
    report = post(bench, "person ana zoe", f"{DAY} spend #a 0.05 by ana for ana max zoe")
    assert brief(report["entries"]["a"]["owed"]) == "ana 0.01, max 0.02, zoe 0.02"
