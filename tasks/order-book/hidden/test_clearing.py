import pytest

OFFERS = ["SELL ada s WIND 2 10", "SELL cat s WIND 3 11"]
SWEEP = "BUY bob b WIND 4 11"
TAPE = "1,WIND,2,10,bob,ada\n2,WIND,2,11,bob,cat\n"
BALANCES = "ada,CASH,10020\nada,WIND,98\nbob,CASH,9958\nbob,WIND,104\ncat,CASH,10022\ncat,WIND,98\n"


@pytest.mark.case("R4.1", "R4.4", "R4.5")
def test_two_days(x):
    x(
        *OFFERS,
        f"SEQ east 2 {SWEEP}",
        "SEQ east 4 BUY bob late WIND 1 11",
        "SEQ east 1 FUND dan CASH 1",
        "DRAW dan CASH 1",
    )
    assert x.file("tape.csv") == TAPE
    assert x("CLOSE mon")["cancelled"] == 1
    assert (x.file("mon.trades.csv"), x.file("mon.balances.csv"), x.file("tape.csv") or "") == (
        TAPE,
        BALANCES,
        "",
    )
    assert (x.order("cat s"), x.holds("cat", "WIND")) == (("cancelled", 0, 2), (98, 0))
    x.rejects("ref-used", OFFERS[0])
    x("SEQ east 3 SELL ada t WIND 1 9", "LIST ACID", "FUND ada ACID 1", "CLOSE tue", "CLOSE wed")
    assert (x.file("tue.trades.csv"), x.file("wed.trades.csv")) == ("3,WIND,1,9,bob,ada\n", "")
    assert x.file("wed.balances.csv").startswith("ada,ACID,1\nada,CASH,10029\n")
    assert len(x("TRADES 1")["trades"]) == 3


@pytest.mark.case("R4.2", "R4.3", "R1.13", capability="crash-safety")
def test_a_sweep_killed_anywhere_agrees_with_the_tape(cut_off):
    for x in cut_off(OFFERS, SWEEP, only=""):
        promised = x.answered or "\n" in (x.file("tape.csv") or "")
        x.restart()
        found = (len(x("TRADES 1")["trades"]), x.holds("bob"), x.file("tape.csv") or "")
        assert found == (2, (9958, 0), TAPE) or (found == (0, (10000, 0), "") and not promised)


@pytest.mark.case("R4.3", capability="crash-safety")
def test_a_damaged_tape_is_mended(x):
    x("SELL ada y WIND 1 5", "BUY bob y WIND 1 5", "CLOSE sun", *OFFERS, SWEEP)
    whole, tape = "2,WIND,2,10,bob,ada\n3,WIND,2,11,bob,cat\n", x.data / "clearing/tape.csv"
    for damage in (lambda: None, lambda: tape.write_text(whole[:-3]), tape.unlink):
        x.engine.kill()
        damage()
        x.restart()
        x("BOOK WIND")
        assert x.file("tape.csv") == whole
    x("BUY ada b WIND 1 11")
    assert x.file("tape.csv") == whole + "4,WIND,1,11,ada,cat\n"


@pytest.mark.case("R4.6", "R4.5", capability="crash-safety")
def test_a_close_killed_anywhere_is_whole_or_absent(cut_off):
    files = {"mon.trades.csv": TAPE, "mon.balances.csv": BALANCES}
    for x in cut_off([*OFFERS, SWEEP], "CLOSE mon"):
        seen = {name: text for name in files if (text := x.file(name)) is not None}
        assert seen.items() <= files.items()
        x.restart()
        if x.order("cat s")[0] == "resting":
            assert not seen and not x.answered and x.file("tape.csv") == TAPE
            x("CLOSE mon")
        assert {name: x.file(name) for name in files} == files and not x.file("tape.csv")
        x.rejects("exists", "CLOSE mon")


@pytest.mark.case("R4.7", capability="crash-safety")
def test_collected_files_never_come_back(x):
    x(*OFFERS, SWEEP, "CLOSE mon")
    for kind in ("trades", "balances"):
        (x.data / f"clearing/mon.{kind}.csv").unlink()
    x.restart()
    x.rejects("exists", "CLOSE mon")
    x("CLOSE tue")
    assert [x.file(f"{name}.csv") for name in ("mon.trades", "mon.balances", "tue.trades")] == [
        None,
        None,
        "",
    ]
