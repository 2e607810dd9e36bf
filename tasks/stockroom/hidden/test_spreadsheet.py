import pytest
from support import accepted, line


def sheet(*rows):
    return {"csv": "\n".join(["Ref,SKU,Lot,Best before,Qty,Cost", *rows])}


def results(answer):
    return [row["result"] for row in answer["rows"]]


def lots(shop, *names):
    return {code: [lot[name] for name in names] for code, lot in shop.stock("lots")[0].items()}


@pytest.mark.case("R6.1", "R6.2", "R6.3", "R6.6")
def test_an_untidy_export(shop):
    rows = [
        "\ufeffStock, room 2, January;;",
        "",
        " qty ;Notes;REF;sku;Lot;cost;Best Before",
        '1;"from Luc; ""good""\r\nreally"; r1 ; brie ;a;£1,234.5;7/2/2030',
        "2;subtotal;;;;99;",
        "2;;r2;BRIE;b;3;02/2032;extra",
        "3;;r3;BRIE",
    ]
    answer = shop.post("/spreadsheet", {"csv": "\r\n".join(rows)})
    assert [(row["ref"], row["result"]) for row in answer["rows"]] == [
        ("R1", "added"),
        ("R2", "added"),
        ("R3", "unreadable"),
    ]
    assert lots(shop, "expires", "value") == {"A": ["2030-02-07", 123450], "B": ["2032-02-29", 300]}
    assert shop.post("/spreadsheet", {"csv": "\ufeff" + sheet()["csv"]})["rows"] == []
    assert shop.refused("/spreadsheet", {"csv": "Ref,SKU\n1,BRIE\n"}) == "invalid"


@pytest.mark.case("R6.4", "R6.5", capability="conservation")
def test_cases_and_prices_convert_exactly(shop):
    accepted(shop.copy.request("PUT", "/items/BRIE", {"name": "Brie", "per_case": 100}))
    cells = {
        "A": "3 cs + 4,19.99",
        "B": "0.07CS,0.145 ea",
        "C": "1cs+1,£0.0050 EA",
        "D": '1,"£1,000.29"',
        "E": "1,1.005 ea",
    }
    shop.post(
        "/spreadsheet", sheet(*(f"{code},BRIE,{code},2030-03-01,{rest}" for code, rest in cells.items()))
    )
    assert lots(shop, "on_hand", "value") == {
        "A": [304, 1999],
        "B": [7, 102],
        "C": [101, 51],
        "D": [1, 100029],
        "E": [1, 101],
    }


@pytest.mark.case("R6.7", "R6.4", "R6.5", "R6.6")
def test_bad_rows_book_nothing_and_can_be_fixed(shop):
    shop.deliver(line("A", 1))
    bad = [
        "B,3/2030,0.1 cs,1",
        "B,3/2030,0,1",
        "B,3/2030,1,1.005",
        "B,3/2030,1,-1",
        "B,2/13/2030,1,1",
        "B,31/2/2030,1,1",
        "B 2,3/2030,1,1",
    ]
    rows = [f"{n},BRIE,{rest}" for n, rest in enumerate(bad)] + ["X,EDAM,B,3/2030,1,1", "Y,BRIE,A,3/2030,1,1"]
    assert results(shop.post("/spreadsheet", sheet(*rows))) == ["unreadable"] * 7 + [
        "unknown",
        "lot_mismatch",
    ]
    assert lots(shop, "on_hand") == {"A": [1]}
    assert (
        results(shop.post("/spreadsheet", sheet(*(f"{ref},BRIE,A,1/2/2030,1,1" for ref in "0XY"))))
        == ["added"] * 3
    )


@pytest.mark.case("R6.8", "F5", capability="idempotency")
def test_a_ref_is_known_by_what_it_means(shop):
    first, respelt, edited = (
        "r1,BRIE,A,2/2030,2 cs,12",
        "R1,brie,a,28/02/2030,24,0.5 ea",
        "r1,BRIE,A,2/2030,25,12",
    )
    assert results(shop.post("/spreadsheet", sheet(first, respelt))) == ["added", "known"]
    again = shop.post("/spreadsheet", sheet(edited, edited, first, first.replace("r1", "r2")))
    assert results(again) == ["changed", "changed", "known", "added"]
    assert lots(shop, "on_hand", "value") == {"A": [48, 2400]}


@pytest.mark.case("R6.8", "R2.8", capability="contention")
def test_two_people_upload_the_same_export(shop, overlap):
    export = ("/spreadsheet", sheet("1,BRIE,A,2/2030,5,1", "2,BRIE,A,2/2030,7,1"))
    mine, yours = (results(accepted(response)) for response in overlap(export, export))
    assert [sorted(pair) for pair in zip(mine, yours, strict=True)] == [["added", "known"]] * 2
    assert shop.stock("on_hand") == [12]


@pytest.mark.case("R6.8", capability="idempotency")
def test_an_export_killed_anywhere_can_be_sent_again(kills):
    def send(shop, n):
        shop.post("/spreadsheet", sheet(f"a{n},BRIE,A,2/2030,1,1", f"b{n},BRIE,B,2/2030,2,1"))

    def check(shop, n):
        send(shop, n)
        assert shop.stock("on_hand") == [3 * n]

    kills(send, check)
