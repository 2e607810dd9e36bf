import re
from contextlib import suppress

import pytest
from support import (
    ALTOS,
    ANN,
    BASSES,
    BO,
    CY,
    HANG_UP,
    LATER,
    NEVER,
    TAKE,
    TAKE_AND_HANG_UP,
    Gateway,
    Relay,
    choir,
    crlf,
    digest_posts,
    mail,
    report,
)

from testkit import Gate, background, eventually


@pytest.fixture
def listd(bench):
    return choir(bench)


@pytest.fixture
def relay(bench):
    return Relay(bench)


def post(listd, names, to=ALTOS):
    for name in names:
        listd.post(mail(name), to)


def held_flush(listd, relay, step):
    """Start a FLUSH, and return once the relay is sitting on its answer about Bo's next mail."""
    gate = Gate()
    relay.plans[BO] = [gate, step]
    other = listd.twin()
    flush = background(lambda: other.do("FLUSH"))
    eventually(lambda: gate.reached or flush.done)
    assert gate.reached
    return gate, flush


def bounce(listd, offer, message=None):
    assert listd.hand_in(message or report(), offer.sender)[0] == 250


def standing(listd, address=BO, of=ALTOS):
    member = listd.member(address, of)
    return member["strikes"], member["suspended"]


@pytest.mark.case("R3.1", "F3")
def test_copies_are_for_the_other_members_of_that_moment(listd):
    listd.post(mail("a"))
    listd.post(mail("b", author="bo+work@example.org"))
    listd.do(f"JOIN {ALTOS} di@example.org")
    assert listd.get(f"TRACK {ALTOS} 1") == {BO: "queued", CY: "queued"}
    assert listd.get(f"TRACK {ALTOS} 2") == {ANN: "queued", CY: "queued"}


@pytest.mark.case("R3.3", "R3.4")
def test_a_copy_is_the_post_byte_for_byte_under_its_own_ticket(listd, relay):
    message = mail("a", "x-odd:no  space", "\tfolded", body=".\n..two\n") + b"\xe9\n.\nend\r\n"
    relay.plans[CY] = [NEVER]
    listd.post(message)
    listd.do("FLUSH", "FLUSH")
    [offer] = relay.to(BO)
    assert offer.message == b"List-Id: <altos.choir.example>\r\n" + message
    assert re.fullmatch("[a-z0-9]{1,40}", offer.ticket)
    assert offer.sender == f"altos+{offer.ticket}@choir.example"
    assert len({offer.ticket for offer in relay.offers}) == len(relay.offers)
    assert listd.states(1, reader=CY) == ["failed"]


@pytest.mark.case("R3.2", capability="unreliable-peers")
def test_an_absent_relay_costs_nothing(bench, listd):
    post(listd, "ab")
    listd.do(*["FLUSH"] * 6)
    assert listd.states(1, 2) == ["queued", "queued"]
    relay = Relay(bench)
    listd.do("FLUSH")
    assert relay.subjects() == ["a", "b"]


@pytest.mark.case("R3.5", "F4", "R3.3", "R5.4", capability="unreliable-peers")
def test_waits_double_until_the_fifth_deferral(bench, listd, relay):
    relay.plans[BO] = [LATER] * 5
    post(listd, "ab")
    listd.do("FLUSH")
    for attempts, minutes in enumerate([10, 20, 40, 80], 1):
        bench.clock.advance(minutes=minutes, seconds=-1)
        listd.do("FLUSH")
        assert [offer.recipient for offer in relay.offers].count(BO) == attempts
        bench.clock.advance(seconds=1)
        listd.do("FLUSH")
    assert listd.states(1, 2) == ["failed", "sent"]
    assert len({offer.ticket for offer in relay.offers if offer.recipient == BO}) == 2
    assert standing(listd) == (0, False)


@pytest.mark.case("R3.6", capability="unreliable-peers")
def test_a_lost_or_garbled_answer_is_settled_by_asking(listd, relay):
    steps = [TAKE_AND_HANG_UP, HANG_UP, (False, b"250"), (True, b"421 closing\r\n"), (True, b"55")]
    readers = [f"r{n}@example.org" for n in range(len(steps))]
    listd.open(ALTOS, *readers)
    relay.plans.update({reader: [step] for reader, step in zip(readers, steps, strict=True)})
    post(listd, "a")
    listd.do("FLUSH")
    assert [listd.states(1, reader=reader)[0] for reader in [BO, *readers]] == ["sent"] + ["unsure"] * 5
    listd.do("FLUSH")
    for reader in readers:
        assert (listd.states(1, reader=reader), relay.subjects(reader)) == (["sent"], ["a"])


@pytest.mark.case("R3.6", "R3.7", capability="unreliable-peers")
def test_an_unsure_copy_holds_back_its_reader_on_every_list(listd, relay):
    listd.open(BASSES, ANN, BO, CY)
    relay.plans[BO] = [TAKE_AND_HANG_UP]
    relay.fates = [b"451 who knows\r\n", b"", b"550"]
    post(listd, "a", BASSES)
    post(listd, "b")
    post(listd, "c", BASSES)
    for _ in range(4):
        listd.do("FLUSH")
        assert (listd.states(1, 2, of=BASSES), relay.subjects()) == (["unsure", "queued"], ["a"])
        assert relay.subjects(CY) == ["a", "b", "c"]
    listd.do("FLUSH")
    assert relay.subjects() == ["a", "b", "c"]


@pytest.mark.case("R3.8", capability="unreliable-peers")
def test_a_kill_while_the_relay_thinks_neither_loses_nor_doubles(bench, listd, relay):
    for name, step in [("a", TAKE), ("b", HANG_UP)]:
        post(listd, name)
        gate, _ = held_flush(listd, relay, step)
        listd.daemon.kill()
        gate.open()
        listd = Gateway(bench)
        listd.do("FLUSH", "FLUSH")
    assert relay.subjects(BO) == relay.subjects(CY) == ["a", "b"]


@pytest.mark.case("R3.8", capability="unreliable-peers")
def test_a_flush_killed_at_each_write_delivers_once(bench, relay):
    wire = bench.tripwire()
    listd = Gateway(bench, tripwire=wire).open(ALTOS, ANN, BO)
    for point in range(1, 40):
        listd.post(mail(point))
        wire.kill_at(point)
        with suppress(OSError):
            listd.do("FLUSH")
        wire.disarm()
        if not wire.tripped:
            break
        listd.daemon.kill()
        listd = Gateway(bench, tripwire=wire)
        listd.do("FLUSH", "FLUSH")
    assert relay.subjects() == [str(n + 1) for n in range(point)]


@pytest.mark.case("R3.9", capability="unreliable-peers")
def test_posts_and_a_second_flush_arrive_while_the_relay_thinks(listd, relay):
    post(listd, "a")
    gate, first = held_flush(listd, relay, TAKE)
    other = listd.twin()
    second = background(lambda: other.do("FLUSH"))
    post(listd, "b")
    assert not first.done
    gate.open()
    first.result()
    second.result()
    listd.do("FLUSH")
    assert relay.subjects(BO) == relay.subjects(CY) == ["a", "b"]


@pytest.mark.case("R3.10", capability="unreliable-peers")
def test_leaving_drops_only_what_the_relay_never_took(bench, listd, relay):
    relay.plans.update({BO: [TAKE_AND_HANG_UP], CY: [HANG_UP]})
    post(listd, "ab")
    listd.do("FLUSH", *(f"{verb} {ALTOS} {who}" for who in (BO, CY) for verb in ("LEAVE", "JOIN")), "FLUSH")
    assert listd.states(1, 2) + listd.states(1, 2, reader=CY) == ["sent", "dropped", "dropped", "dropped"]
    post(listd, "c")
    gate, flush = held_flush(listd, relay, LATER)
    listd.do(f"LEAVE {ALTOS} {BO}")
    gate.open()
    flush.result()
    bench.clock.advance(hours=1)
    listd.do("FLUSH")
    assert (listd.states(3), relay.subjects(BO), relay.subjects(CY)) == (["dropped"], ["a"], ["c"])


@pytest.mark.case("R4.1", "R4.2", "R4.4")
def test_a_digest_can_hold_a_forwarded_digest(listd, relay):
    listd.do(f"MODE {ALTOS} {BO} digest")
    assert [listd.member(who)["mode"] for who in (BO, CY)] == ["digest", "each"]
    post(listd, "a")
    listd.do("FLUSH")
    assert listd.states(1) == ["gathered"]
    listd.do(f"CUT {ALTOS} w1", "FLUSH")
    forwarded = mail("fwd", body=".\n") + relay.to(BO)[0].message
    listd.post(forwarded)
    post(listd, "c")
    listd.do(f"CUT {ALTOS} w2", "FLUSH")
    assert (relay.subjects(), listd.states(1, 2, 3)) == (["w1", "w2"], ["sent"] * 3)
    assert digest_posts(relay.to(BO)[1].message) == [forwarded, mail("c")]


@pytest.mark.case("R4.3", capability="idempotency")
def test_a_label_is_cut_once_even_if_it_was_empty(listd):
    listd.open(BASSES).do(f"MODE {ALTOS} {BO} digest", f"CUT {BASSES} w1")
    assert listd.get(f"CUT {ALTOS} w0")["digests"] == 0
    post(listd, "a")
    assert [listd.get(f"CUT {ALTOS} {label}")["digests"] for label in ("w0", "w1")] == [0, 1]
    listd.do(f"MODE {ALTOS} {CY} digest")
    post(listd, "b")
    assert listd.get(f"CUT {ALTOS} w1")["digests"] == 1
    assert listd.states(1, 2) == ["queued", "gathered"]


@pytest.mark.case("R4.3", capability="idempotency")
def test_a_cut_killed_anywhere_is_completed_by_its_retry(bench, relay):
    wire = bench.tripwire()
    listd = choir(bench, tripwire=wire)
    listd.do(f"MODE {ALTOS} {BO} digest", f"MODE {ALTOS} {CY} digest")
    for point in range(1, 40):
        listd.post(mail(point))
        wire.kill_at(point)
        with suppress(OSError):
            listd.do(f"CUT {ALTOS} w{point}")
        wire.disarm()
        if not wire.tripped:
            break
        listd.daemon.kill()
        listd = Gateway(bench, tripwire=wire)
        assert listd.get(f"CUT {ALTOS} w{point}")["digests"] == 2
    listd.do("FLUSH")
    assert [digest_posts(offer.message) for offer in relay.to(CY)] == [[mail(n + 1)] for n in range(point)]


@pytest.mark.case("R4.5", "R4.4", "R4.2", capability="unreliable-peers")
def test_changing_mode_leaves_alone_what_the_relay_has_seen(listd, relay):
    relay.plans[BO] = [HANG_UP, TAKE, HANG_UP]
    post(listd, "ab")
    listd.do("FLUSH", f"MODE {ALTOS} {BO} digest")
    assert listd.states(1, 2) == ["unsure", "gathered"]
    listd.do(f"CUT {ALTOS} w1", "FLUSH")
    post(listd, "c")
    listd.do(f"MODE {ALTOS} {BO} each")
    post(listd, "d")
    listd.do("FLUSH", f"CUT {ALTOS} w2", "FLUSH")
    assert relay.subjects() == ["a", "w1", "d", "w2"]
    assert [digest_posts(relay.to(BO)[n].message) for n in (1, 3)] == [[mail("b")], [mail("c")]]


@pytest.mark.case("R4.6", capability="idempotency")
def test_an_announcement_on_two_lists_reaches_each_reader_once(listd, relay):
    listd.open(BASSES, ANN, BO, CY, "di@example.org").do(f"MODE {BASSES} {CY} digest")
    post(listd, "a")
    listd.do("FLUSH")
    post(listd, "a", BASSES)
    assert listd.get(f"CUT {BASSES} w1")["digests"] == 0
    listd.do("FLUSH")
    assert listd.states(1, of=BASSES) == ["covered"]
    assert [relay.subjects(who) for who in (BO, CY, "di@example.org")] == [["a"]] * 3


@pytest.mark.case("R4.7", "R4.5", "R3.10")
def test_a_covered_copy_takes_over_from_a_dropped_one(listd, relay):
    lists = [ALTOS, BASSES, "tenors@choir.example", "trebles@choir.example"]
    for name in lists:
        listd.open(name, ANN, BO).post(mail("a"), name)
    relay.plans[BO] = [HANG_UP]
    listd.do(f"MODE {lists[2]} {BO} digest", "FLUSH", f"LEAVE {BASSES} {BO}", f"LEAVE {ALTOS} {BO}")
    assert [listd.states(1, of=name)[0] for name in lists] == ["unsure", "dropped", "covered", "covered"]
    listd.do("FLUSH")
    assert [listd.states(1, of=name)[0] for name in lists] == ["dropped", "dropped", "gathered", "covered"]
    listd.do(f"LEAVE {lists[2]} {BO}", "FLUSH")
    assert [offer.sender.split("+")[0] for offer in relay.to(BO)] == ["trebles"]


@pytest.mark.case("R5.1", "R5.2", capability="parsing")
def test_lookalikes_are_not_hard_bounces(listd, relay):
    listd.open(BASSES)
    post(listd, "a")
    listd.do("FLUSH")
    [offer] = relay.to(BO)
    delayed = report("Action: delayed\nStatus: 4.4.1")
    quoted = crlf("--x7\nContent-Type: message/rfc822\n\n") + report().replace(b"x7", b"x77") + b"--x7--"
    for lookalike in [
        delayed,
        report("Action: failed\nStatus: 4.2.2\n\nAction: relayed\nStatus: 5.0.0"),
        delayed.replace(b"--x7--", quoted),
        delayed + report().partition(b"\r\n\r\n")[2],
        report().replace(b"message/delivery-status", b"text/plain"),
        report().replace(b"multipart/report", b"multipart/mixed"),
        mail("away", author=BO),
        b"not even mail\r\n",
    ]:
        bounce(listd, offer, lookalike)
        assert listd.states(1) == ["sent"], lookalike
    for sender in ["altos+nosuchticket@choir.example", offer.sender.replace("altos", "basses", 1)]:
        bounce(listd, offer._replace(sender=sender))
    assert (listd.states(1), listd.code(f"SHOW {ALTOS} 2")) == (["sent"], 550)


@pytest.mark.case("R5.1", "R5.2", capability="parsing")
def test_hard_bounces_in_odd_spellings_are_recognised(listd, relay):
    spellings = [
        report("ACTION:\n Failed\nstatus: 5.7.1 (blocked)").replace(b"--x7\r", b"--x7 \t\r"),
        report().replace(b'report; boundary="x7"', b"REPORT;\r\n\tBoundary=x7; report-type=delivery-status"),
        report("Action: delayed\nStatus: 4.0.0\n\nStatus: 5.1.1\nAction: failed").replace(b"x7", b"=_(a+b)?"),
    ]
    post(listd, "abc")
    listd.do("FLUSH")
    for offer, spelling in zip(relay.to(BO), spellings, strict=True):
        bounce(listd, offer._replace(sender=offer.sender.upper()), spelling)
    assert listd.states(1, 2, 3) == ["bounced"] * 3


@pytest.mark.case("R5.3", "R5.4", capability="idempotency")
def test_a_ticket_is_one_strike_however_many_reports_and_posts(listd, relay):
    listd.do(f"MODE {ALTOS} {BO} digest")
    post(listd, "abc")
    listd.do(f"CUT {ALTOS} w1", "FLUSH")
    for n in range(3):
        bounce(listd, relay.to(BO)[0], crlf(f"Message-ID: <report-{n}>\n") + report())
    assert (standing(listd, BO), standing(listd, CY)) == ((1, False), (0, False))
    assert listd.states(1, 2, 3) == ["bounced"] * 3


@pytest.mark.case("R5.3", "R3.7", capability="unreliable-peers")
def test_a_bounce_outranks_the_relays_late_or_lost_answer(listd, relay):
    post(listd, "a")
    gate, flush = held_flush(listd, relay, TAKE)
    bounce(listd, relay.to(BO)[0])
    gate.open()
    flush.result()
    relay.plans[BO] = [TAKE_AND_HANG_UP]
    relay.fates = [b"451 who knows\r\n"]
    post(listd, "bc")
    listd.do("FLUSH")
    bounce(listd, relay.to(BO)[1])
    listd.do("FLUSH")
    assert (listd.states(1, 2, 3), relay.subjects()) == (["bounced", "bounced", "sent"], ["a", "b", "c"])


@pytest.mark.case("R5.4", "R5.5")
def test_the_third_strike_suspends_in_the_middle_of_a_flush(listd, relay):
    listd.open(BASSES, BO)
    relay.plans[BO] = [NEVER] * 3
    post(listd, "abcd")
    listd.do("FLUSH", f"JOIN {ALTOS} {BO}")
    post(listd, "e")
    assert listd.states(3, 4, 5) == ["failed", "dropped", None]
    assert (standing(listd), standing(listd, of=BASSES)) == ((3, True), (0, False))
    assert listd.post(mail("f", author=BO)) == 6


@pytest.mark.case("R5.4", "R5.5", "F5")
def test_strikes_lapse_and_suspensions_do_not(bench, listd, relay):
    post(listd, "abcd")
    listd.do("FLUSH")
    seen = []
    for offer, days in zip(relay.to(BO), [1, 29, 0, 30], strict=True):
        bounce(listd, offer)
        seen.append(standing(listd))
        bench.clock.advance(days=days)
    assert [*seen, standing(listd)] == [(1, False), (2, False), (2, False), (3, True), (0, True)]


@pytest.mark.case("R5.6")
def test_old_mail_cannot_strike_after_a_fresh_start(listd, relay):
    post(listd, "abcd")
    listd.do("FLUSH")
    for offer in relay.to(BO)[:3] + relay.to(CY)[:3]:
        bounce(listd, offer)
    listd.do(f"PARDON {ALTOS} {BO}", f"LEAVE {ALTOS} {CY}", f"JOIN {ALTOS} {CY}")
    post(listd, "e")
    listd.do("FLUSH")
    for who in (BO, CY):
        for offer in relay.to(who):
            bounce(listd, offer)
        assert (standing(listd, who), listd.states(4, 5, reader=who)) == ((1, False), ["bounced"] * 2)
