from datetime import UTC, datetime, timedelta, timezone

import pytest
from support import T0, open_lab, set_clock

ANN, BOB, CAT = (f"aa:bb:cc:00:11:0{n}" for n in (1, 2, 3))


def at(seconds, hours_east=0):
    moment = datetime.fromtimestamp(T0 + seconds, UTC).astimezone(timezone(timedelta(hours=hours_east)))
    return moment.isoformat().replace("+00:00", "Z")


def adopt(bench, poold, entries, **counts):
    """Counts that are not given must be zero."""
    bench.write("old.journal", "".join(f"{entry}\n" for entry in entries))
    zeros = dict.fromkeys(["adopted", "renewed", "known", "clash", "outside", "bad"], 0)
    poold.ok("ADOPT file=old.journal", **zeros | counts)


@pytest.mark.case("R5.1", "R5.2", "R5.3", capability="domain")
def test_both_servers_spellings_are_read(bench):
    poold = open_lab(bench)
    text = f"\ufeff{at(-10, 1)} BIND 010.000.000.010 AA-BB-CC-00-11-01 70\r\n\r\n"
    text += f"\ufeff{at(-10)}\tbind\t10.0.0.011  aabb.cc00.1102\tInfinite # B"
    path = bench.write("both", text.encode() + b"\xfcro\n# the end")
    poold.no("ADOPT file=data", "no-file")
    poold.ok(f"ADOPT file={path}", adopted=2, bad=0)
    poold.ok("WHO addr=10.0.0.10", holder=ANN, until=T0 + 60)
    poold.ok("WHO addr=10.0.0.11", holder=BOB, until="never")


@pytest.mark.case("R5.4", capability="domain")
def test_damaged_lines_and_a_torn_tail_are_only_counted(bench):
    poold = open_lab(bench)
    lines = [
        f"{at(0)} BIND 10.0.0.300 {BOB} 60",
        f"{at(0)} BIND 10.0.0.2 {BOB[:-3]} 60",
        f"{at(0)[:-1]} BIND 10.0.0.2 {BOB} 60",
        f"2030-02-30T00:00:00Z BIND 10.0.0.2 {BOB} infinite",
        f"{at(0)} BIND 10.0.0.2 {BOB}",
        f"{at(0)} BIND 10.0.0.1 {ANN} 60",
        f"{at(0)} FREE 10.0.0.1 {ANN} 60",
        f"{at(0)} BIND 10.0.0.3 {CAT} 864",
    ]
    bench.write("j", b"\xff\x00\n" + "\n".join(lines).encode())
    poold.ok("ADOPT file=j", adopted=1, bad=8)
    poold.ok("COUNT pool=lab", held=1)


@pytest.mark.case("R5.5", capability="domain")
def test_entries_take_effect_by_instant_and_not_by_position(bench):
    poold = open_lab(bench)
    entries = [
        f"{at(-10, -5)} BIND 10.0.0.1 {BOB} 100",
        f"{at(-20, 2)} BIND 10.0.0.1 {ANN} infinite",
        f"{at(-5)} FREE 10.0.0.1 {ANN}",
        f"{at(-30)} FREE 10.0.0.2 {CAT}",
        f"{at(-30)} BIND 10.0.0.2 {CAT} 100",
        f"{at(-40)} BIND 10.0.0.3 {ANN} 40",
        f"{at(-50)} BIND 10.0.0.3 {ANN} infinite",
        f"{at(-1)} FREE 10.0.0.4 {ANN}",
        f"{at(-2)} BIND 10.0.0.4 {ANN} 100",
    ]
    adopt(bench, poold, entries, adopted=2)
    poold.ok("WHO addr=10.0.0.1", holder=BOB, until=T0 + 90)
    poold.ok("WHO addr=10.0.0.2", holder=CAT)


@pytest.mark.case("R5.6", "R5.8", capability="idempotency")
def test_a_grown_journal_does_not_bring_back_a_dropped_lease(bench):
    poold = open_lab(bench)
    entries = [f"{at(-9)} BIND 10.0.0.1 {ANN} 900", f"{at(-9)} BIND 10.0.0.2 {BOB} 900"]
    adopt(bench, poold, entries, adopted=2)
    ann, bob = (poold.grant(f"WHO addr=10.0.0.{n}") for n in (1, 2))
    poold.ok(f"DROP grant={ann}")
    entries += [f"{at(-9, 1)} bind 10.0.0.001 {ANN.upper()} 900", f"{at(0)} BIND 10.0.0.2 {BOB} 900"]
    adopt(bench, poold, entries, known=1, renewed=1)
    poold.ok("WHO addr=10.0.0.2", grant=bob, until=T0 + 900)
    poold.ok(f"DROP grant={bob}")
    adopt(bench, poold, entries, known=2)
    poold.ok("COUNT pool=lab", held=0)


@pytest.mark.case("R5.7", "R5.9", "R4.4", capability="leases")
def test_bindings_land_in_the_innermost_block_and_under_its_end(bench):
    poold = open_lab(bench)
    block = poold.grant("CARVE pool=lab name=floor bits=28 holder=k ttl=50")
    places = {"10.0.0.3": ANN, "10.0.0.15": BOB, "10.7.0.1": CAT}
    entries = [f"{at(0)} BIND {address} {mac} 500" for address, mac in places.items()]
    adopt(bench, poold, entries, adopted=1, outside=2)
    assert poold.grant("WHO addr=10.0.0.3", pool="floor", until=T0 + 50) > block
    poold.ok(f"RENEW grant={block} ttl=900")
    poold.ok("WHO addr=10.0.0.3", until=T0 + 500)
    poold.ok("POOL name=annex net=10.7.0.0/24")
    adopt(bench, poold, entries, adopted=1, known=1, outside=1)


@pytest.mark.case("R5.8", "R5.9", "F2", capability="leases")
def test_promises_already_made_beat_the_journal(bench):
    poold = open_lab(bench, "net=10.0.0.0/24 cool=30")
    poold.ok("TAKE pool=lab holder=ours ttl=10")
    poold.ok(f"TAKE pool=lab holder={BOB}", addr="10.0.0.2")
    entries = [f"{at(0)} BIND 10.0.0.1 {ANN} 500", f"{at(0)} BIND 10.0.0.2 {BOB} 500"]
    adopt(bench, poold, entries, clash=1, renewed=1)
    poold.ok("WHO addr=10.0.0.2", until="never")
    set_clock(bench, 39)
    adopt(bench, poold, entries, clash=1, known=1)
    set_clock(bench, 40)
    adopt(bench, poold, entries, adopted=1, known=1)


@pytest.mark.case("R5.10", "F5", capability="domain")
def test_a_mac_keeps_its_newest_address_that_can_be_had(bench):
    poold = open_lab(bench)
    poold.ok("TAKE pool=lab holder=ours want=10.0.0.8")
    hosts = [(-30, 5), (-20, 7), (-20, 6), (-10, 8), (-40, 9)]
    adopt(bench, poold, [f"{at(t)} BIND 10.0.0.{n} {ANN} infinite" for t, n in hosts], adopted=1, clash=4)
    poold.ok(f"TAKE pool=lab holder={ANN}", addr="10.0.0.6")


@pytest.mark.case("R5.11", capability="idempotency")
def test_a_tagged_adoption_is_answered_without_its_file(bench):
    poold = open_lab(bench)
    path = bench.write("j", f"{at(0)} BIND 10.0.0.1 {ANN} 500\n")
    poold.ok("ADOPT file=j by=ops seq=1", adopted=1)
    path.unlink()
    poold.ok("ADOPT file=j by=ops seq=1", adopted=1, known=0)
