from contextlib import suppress
from hashlib import sha256

import pytest
from support import ALTOS, ANN, Gateway, choir, crlf, mail

SEPARATOR = b"From someone at example.org  Thu Mar  4 09:15:00 2010\n"


def mbox(*messages):
    return b"".join(SEPARATOR + message.replace(b"\r\n", b"\n") + b"\n" for message in messages)


def absorb(bench, listd, content):
    bench.write("old.mbox", content)
    answer = listd.get(f"ABSORB {ALTOS} old.mbox")
    return answer["added"], answer["repeats"], answer["bad"]


@pytest.mark.case("R6.2", "R6.3", capability="parsing")
def test_only_true_separators_divide_and_bodies_are_restored(bench):
    listd = choir(bench)
    written = b"One\r\n\nFrom bar 12 on\n" + SEPARATOR + b">From a\n>>From b\n> From c\n.\n..\n\n"
    meant = crlf(f"One\n\nFrom bar 12 on\n{SEPARATOR.decode()}From a\n>From b\n> From c\n.\n..\n\n")
    content = b"From the archive\n\n" + SEPARATOR + mail("a", body="") + written
    content += b"\r\nFrom x Fri Mar 05 18:02:11 2010\r\n" + mail("b", body="no ending")
    assert absorb(bench, listd, content) == (2, 0, [])
    digests = [listd.get(f"SHOW {ALTOS} {n}")["sha256"] for n in (1, 2)]
    assert digests == [sha256(body).hexdigest() for body in (meant, b"no ending\r\n")]


@pytest.mark.case("R6.4", "R6.5", "R6.1", "F2", capability="parsing")
def test_bad_messages_are_located_in_the_file(bench):
    listd = choir(bench)
    content = mbox(
        mail("a", author="gone at example.org (Alto at large)"),
        mail("b", "broken line"),
        crlf("Subject: nobody\n\nHi\n"),
        mail("a"),
        mail("c", author="Ann at home <ANN at example.org>"),
    )
    assert absorb(bench, listd, content) == (2, 0, [12, 16, 21])
    assert [listd.get(f"SHOW {ALTOS} {n}")["from"] for n in (1, 2)] == ["gone@example.org", ANN]
    assert listd.hand_in(mail("d", author="ann at example.org"))[0] == 554


@pytest.mark.case("R6.6", "R6.1", capability="idempotency")
def test_old_and_live_mail_are_repeats_of_each_other(bench):
    listd = choir(bench)
    listd.post(mail("live", "In-Reply-To: <old>"))
    anonymous = crlf(f"From: {ANN}\nDate: 2010\n\nNo id\n")
    content = mbox(mail("old"), mail("live"), anonymous.replace(b"@", b" at "), mail("old"))
    assert [absorb(bench, listd, content) for _ in range(2)] == [(2, 2, []), (0, 4, [])]
    assert [listd.post(mail("old")), listd.post(anonymous)] == [2, 3]
    assert (listd.get(f"TRACK {ALTOS} 2"), listd.get(f"SHOW {ALTOS} 1")["parent"]) == ({}, 2)


@pytest.mark.case("R2.10", "R6.1")
def test_a_very_deep_quarrel(bench):
    listd = choir(bench)
    absorb(bench, listd, mbox(*(mail(n, f"References: <{n - 1}>") for n in range(1200))))
    assert [entry["depth"] for entry in listd.get(f"THREAD {ALTOS} 600")] == list(range(1200))


@pytest.mark.case("R6.7", "R6.6", capability="idempotency")
def test_a_killed_absorb_adds_all_or_nothing(bench):
    wire = bench.tripwire()
    listd = choir(bench, tripwire=wire)
    for point in range(1, 40):
        content = mbox(*(mail(f"{point}.{n}") for n in range(3)))
        wire.kill_at(point)
        with suppress(OSError):
            assert absorb(bench, listd, content) == (3, 0, [])
        wire.disarm()
        if not wire.tripped:
            break
        listd.daemon.kill()
        listd = Gateway(bench, tripwire=wire)
        assert absorb(bench, listd, content) in [(3, 0, []), (0, 3, [])]
    assert listd.post(mail("next")) == 3 * point + 1
