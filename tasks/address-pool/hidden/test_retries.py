import pytest
from support import T0, Poold, fields, open_lab, set_clock


@pytest.mark.case("R3.3", capability="idempotency")
def test_a_delayed_take_leaks_no_address(bench):
    poold = open_lab(bench)
    take = "TAKE pool=lab holder=job by=host seq=1"
    first = poold.ask(take)
    poold.ok(f"DROP grant={fields(first)['grant']} by=host seq=2")
    poold.process.kill()
    poold = Poold(bench)
    assert poold.ask(take) == first
    poold.ok("COUNT pool=lab", held=0)


@pytest.mark.case("R3.3", "R2.9", capability="idempotency")
def test_a_repeated_renewal_buys_no_time_but_sees_the_clock(bench):
    poold = open_lab(bench)
    grant = poold.grant("TAKE pool=lab holder=a ttl=10")
    for moment in (0, 50, 70):
        set_clock(bench, moment)
        poold.ok(f"RENEW grant={grant} ttl=60 by=a seq=1", until=T0 + 60)
    set_clock(bench, 55)
    poold.ok("WHO addr=10.0.0.1", state="free")


@pytest.mark.case("R3.4", capability="idempotency")
def test_a_repeat_is_known_by_meaning_and_not_by_spelling(bench):
    poold = open_lab(bench, "net=2001:db8::/64")
    first = poold.ask("TAKE pool=lab holder=a want=2001:db8::a ttl=60 by=h seq=7")
    poold.no("TAKE pool=lab holder=a want=2001:db8::a ttl=61 by=h seq=7", "mismatch")
    poold.no("TAKE pool=attic holder=a by=h seq=7", "mismatch")
    poold.no(f"DROP grant={fields(first)['grant']} by=h seq=7", "mismatch")
    set_clock(bench, 100)
    assert poold.ask("TAKE seq=007  ttl=060 want=2001:DB8:0::000A by=h holder=a pool=lab") == first
    poold.ok("COUNT pool=lab", held=0)


@pytest.mark.case("R3.3", "R3.5", capability="idempotency")
def test_numbers_are_per_caller_unordered_and_not_spent_on_bad_syntax(bench):
    poold = open_lab(bench)
    for line in ("TAKE pool=lab holder=a by=x", "TAKE pool=lab holder=a seq=9", "COUNT pool=lab by=x seq=9"):
        poold.no(line, "syntax")
    poold.no("TAKE pool=lab holder=a ttl=0 by=x seq=9", "syntax")
    for host, tag in enumerate(["by=x seq=9", "by=x seq=0", "by=y seq=9", "by=x1 seq=1", "by=x seq=11"], 1):
        poold.ok(f"TAKE pool=lab holder=h{host} {tag}", addr=f"10.0.0.{host}")


@pytest.mark.case("R3.5", "F3", capability="idempotency")
def test_a_refusal_stays_a_refusal_when_repeated(bench):
    poold = open_lab(bench)
    poold.ok("TAKE pool=lab holder=a ttl=10")
    line = "TAKE pool=lab holder=b want=10.0.0.1 by=b"
    poold.no(f"{line} seq=1", "busy")
    set_clock(bench, 10)
    poold.no(f"{line} seq=1", "busy")
    poold.no("TAKE pool=lab holder=b by=b seq=1", "mismatch")
    poold.ok(f"{line} seq=2", addr="10.0.0.1")


@pytest.mark.case("R3.6", capability="idempotency")
def test_forgotten_numbers_are_never_carried_out(bench):
    poold = open_lab(bench)
    poold.ok("TAKE pool=lab holder=a by=h seq=2")
    above = poold.ask("TAKE pool=lab holder=b by=h seq=10")
    poold.ok(f"DROP grant={fields(above)['grant']}")
    poold.ok("FORGET by=h upto=9")
    poold.ok("FORGET by=h upto=1")
    other = Poold(bench)
    for seq in (2, 5, 9):
        other.no(f"TAKE pool=lab holder=c by=h seq={seq}", "forgotten")
    assert other.ask("TAKE pool=lab holder=b by=h seq=10") == above
    other.ok("COUNT pool=lab", held=1)
    other.ok("TAKE pool=lab holder=c by=g seq=2")


def dies_during(bench, line, point):
    """Whether a daemon of its own was killed at that point of the request."""
    wire = bench.tripwire()
    victim = Poold(bench, tripwire=wire)
    victim.ok("COUNT pool=lab")
    wire.kill_at(point)
    try:
        victim.ask(line)
    except OSError:
        assert wire.tripped, "the daemon hung up by itself"
    victim.process.kill()
    return wire.tripped


@pytest.mark.case("R3.7", "R3.9", capability="idempotency")
def test_a_pass_cut_short_anywhere_can_be_repeated(bench):
    survivor = open_lab(bench)
    grant = survivor.grant("TAKE pool=lab holder=first")
    for point in range(1, 40):
        line = f"PASS grant={grant} to=heir{point} by=h seq={point}"
        died = dies_during(bench, line, point)
        grant = survivor.grant(line, addr="10.0.0.1")
        survivor.ok("WHO addr=10.0.0.1", holder=f"heir{point}", grant=grant)
        if not died:
            break
    assert point > 1


@pytest.mark.case("R5.11", "R3.7", capability="idempotency")
def test_an_adoption_cut_short_is_whole_or_absent(bench):
    survivor = open_lab(bench)
    for point in range(1, 40):
        survivor.ok(f"POOL name=p{point} net=10.{point}.0.0/24")
        entries = (f"2030-01-01T00:00:00Z BIND 10.{point}.0.{n} {n:012} infinite\n" for n in range(1, 6))
        bench.write("j", "".join(entries))
        line = f"ADOPT file=j by=ops seq={point}"
        died = dies_during(bench, line, point)
        assert survivor.ok(f"COUNT pool=p{point}")["held"] in (0, 5)
        survivor.ok(line, adopted=5, known=0)
        survivor.ok(f"COUNT pool=p{point}", held=5)
        if not died:
            break
    assert point > 1
