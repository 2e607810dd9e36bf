import pytest
from support import CHOIR, DAY, brief, imported, located, post, run_import, sides, succeeded

HEAD = "Date,Description,Currency,Ana,Ben,Cy\n"
BEER = "2030-03-03,Beer,EUR,8.00,-4.00,-4.00\n"


@pytest.mark.case("R5.2", "R5.3", "R5.4", "R5.5", "R5.6", "R5.7", capability="migration")
def test_a_spreadsheets_export_is_read(bench):
    text = "Tour, spring, 2030, all, of, it\r\n\r\nDATE;description;Currency; Jörg  M. ;BEN;Zoë\r\n"
    text += '4/03/2030;"Bus; ""big""\n9 €";eur;(1.000,50);2.000,5;-1.000\r\n5.3.2030;Gone;EUR;0,00;;0\r\n'
    text += "2030-03-06; Strings ;; 12 ;-12\r\n;;;;;\r\n;Total balance;EUR;-988,50;1.988,50;-1.000\r\n"
    report = imported(bench, text.encode("cp1252"), 2)
    assert report["balances"] == {"jorg_m": "-988.50", "ben": "1988.50", "zoe": "-1000.00"}
    assert {key: (entry["date"], entry["note"]) for key, entry in report["entries"].items()} == {
        "old-1": ("2030-03-04", 'Bus; "big"\n9 €'),
        "old-2": ("2030-03-06", "Strings"),
    }


@pytest.mark.case("R5.1", "R5.5", "R5.6", "R5.8", capability="parsing")
def test_faulty_rows_are_located_past_line_breaks_and_nothing_goes_in(bench):
    post(bench, "currency JPY 0")
    rows = [
        f'{DAY},"two\nlines",EUR,1,-1',
        '30.2.2030,"three\n\nlines",EUR,1,-1',
        "",
        f'{DAY},x,EUR,"12,50",-12.50',
        f"{DAY},x,EUR,1,-1,0.001",
        f"{DAY},x,CHF,1,-1",
        f"{DAY},x,JPY,1,-1",
        f"{DAY},x,EUR,1,-1,,,7",
        f"{DAY},x,EUR,1.03,-1,0",
        f"{DAY},x,EUR,0.01",
    ]
    assert located(run_import(bench, "Title\n" + HEAD + "\n".join(rows))) == [
        (5, 1, "date"),
        (9, 4, "amount"),
        (10, 6, "amount"),
        (11, 3, "unknown"),
        (12, 3, "no-rate"),
        (13, 8, "syntax"),
        (14, 1, "split"),
        (15, 1, "split"),
    ]
    assert succeeded(bench.run("report"))["balances"] == {}


@pytest.mark.case("R5.3", "R5.4", capability="parsing")
def test_faulty_headings(bench):
    assert located(run_import(bench, BEER)) == [(1, 1, "syntax")]
    assert located(run_import(bench, "\nDate,Description,Currency,Zoë,ZOE\nbad\n")) == [(2, 5, "duplicate")]
    assert located(run_import(bench, "Date;Description;Currency;Al;2nd bass\n")) == [(1, 5, "syntax")]


@pytest.mark.case("R5.8", "F4", capability="conservation")
def test_those_in_credit_bear_the_apps_rounding(bench):
    rows = f"{DAY},Taxi,,6.67,-3.33,-3.33\n{DAY},Tea,,1.00,2.00,-3.03\n"
    entries = imported(bench, HEAD + rows, 2)["entries"]
    assert sides(entries["old-1"]) == "ana 6.66 / ben 3.33, cy 3.33"
    assert sides(entries["old-2"]) == "ana 1.01, ben 2.02 / cy 3.03"


@pytest.mark.case("R5.9", capability="migration")
def test_two_rounds_are_two_rows_however_exports_overlap(bench):
    imported(bench, HEAD + BEER * 2, 2)
    imported(bench, HEAD + BEER, 0, 1)
    report = imported(bench, HEAD + BEER * 3, 1, 2)
    assert brief(report["balances"]) == "ana 24.00, ben -12.00, cy -12.00"


@pytest.mark.case("R5.2", "R5.9", capability="migration")
def test_a_row_is_known_in_another_spelling_but_not_with_other_figures(bench):
    imported(bench, HEAD + BEER + f"{DAY},Taxi,,6.67,-3.33,-3.33\n", 2)
    text = '\ufeff"Date";"Description";"Currency";cy;Dee;ANA;ben\n3.3.2030; Beer;;(4);0;8,0;-4\n'
    imported(bench, text + "1.3.2030;Taxi;;-3,33;;6,66;-3,33\n", 1, 1)


@pytest.mark.case("R5.7", "R5.10", capability="migration")
def test_corrections_outlive_the_next_export(bench):
    post(bench, CHOIR, f"{DAY} pay #old-2 1 from ana to dee", "void #old-2")
    assert set(imported(bench, HEAD + BEER * 2, 2)["entries"]) == {"old-1", "old-3"}
    post(bench, "void #old-1", f"fix {DAY} spend #old-3 5 by ana for dee")
    assert brief(imported(bench, HEAD + BEER * 2, 0, 2)["balances"]) == "ana 5.00, dee -5.00"


@pytest.mark.case("R5.6", "R5.7", "R4.7", "R3.7", capability="migration")
def test_imported_rows_are_revalued_refunded_and_carried(bench):
    post(bench, "currency JPY 0", f"{DAY} rate JPY 0.01", "close 2030-03-31")
    imported(bench, HEAD + f'{DAY},Inn,jpy,"3,000","-1,000.00",-2000\n', 1)
    report = post(bench, f"{DAY} rate JPY 0.02", "2030-04-01 refund #r 1500 of #old-1")
    assert brief(report["pending"]) == "ana 60.00, ben -20.00, cy -40.00"
    assert brief(report["balances"]) == "ana 30.00, ben -10.00, cy -20.00"
