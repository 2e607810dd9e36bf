import json
import socket
from contextlib import suppress
from functools import partial
from hashlib import sha256

import pytest
from support import ALTOS, ANN, BASSES, BO, CY, Gateway, Relay, choir, crlf, mail

from testkit import race


def shown(listd, message, field):
    return listd.get(f"SHOW {ALTOS} {listd.post(message)}")[field]


def fault(listd, message):
    code, text = listd.hand_in(message)
    assert code == 554, message
    return json.loads(text)["line"]


def parents(listd, count):
    return [listd.get(f"SHOW {ALTOS} {n + 1}")["parent"] for n in range(count)]


@pytest.mark.case("R1.1", "R1.2")
def test_bad_commands_are_refused_and_the_connection_goes_on(bench):
    listd = choir(bench)
    expected = {
        "": 500,
        "SING": 500,
        "OPEN": 501,
        "OPEN a+b@choir.example": 501,
        f"JOIN {ALTOS} nobody": 501,
        f"ROSTER {ALTOS} twice": 501,
        f"SHOW {ALTOS} one": 501,
        f"SHOW {ALTOS} 1": 550,
        f"JOIN {BASSES} {BO}": 550,
        f"LEAVE {ALTOS} di@example.org": 550,
        f"roster {ALTOS.upper()}": 250,
    }
    assert {command: listd.code(command) for command in expected} == expected


@pytest.mark.case("R1.2", "R1.3", "R1.4", "R1.6")
def test_rosters_and_numbers_are_per_list_and_survive_a_kill(bench):
    listd = choir(bench).open(BASSES, "O'Neil@Example.org", ANN, ANN.upper())
    listd.do(f"OPEN {BASSES.upper()}", f"LEAVE {ALTOS} {CY.upper()}")
    assert [listd.post(mail("a")), listd.post(mail("b"), BASSES)] == [1, 1]
    listd.daemon.kill()
    listd = Gateway(bench)
    assert [m["address"] for m in listd.get(f"ROSTER {BASSES}")] == [ANN, "o'neil@example.org"]
    assert [m["address"] for m in listd.get(f"ROSTER {ALTOS}")] == [ANN, BO]
    assert listd.post(mail("c")) == 2


@pytest.mark.case("R1.5", "R1.7", "R1.11", capability="parsing")
def test_only_crlf_dot_crlf_ends_a_message(bench):
    listd = choir(bench)
    bodies = [b".\r\n..\r\n.x\r\n", b"a\n.\nROSTER x\r\n", b"a\n.\r\nb\r.\r\n", b"\r\n\xff\x00 \r\n\r\n", b""]
    for n, body in enumerate(bodies):
        assert shown(listd, mail(n, body="") + body, "sha256") == sha256(body).hexdigest(), body
    assert shown(listd, crlf(f"From: {ANN}\n"), "sha256") == sha256(b"").hexdigest()


@pytest.mark.case("R1.5", "R1.6")
def test_unfinished_and_oversized_messages_take_no_number(bench):
    listd = choir(bench)
    quitter = listd.twin()
    assert quitter.code(f"DATA {ALTOS}") == 354
    quitter.line.socket.sendall(mail("half"))
    quitter.line.socket.shutdown(socket.SHUT_WR)
    with suppress(OSError):
        quitter.line.read_line()
    top = mail("big", body=".dotted\n" * 1000)
    assert listd.hand_in(top + b"x" * (499_999 - len(top)) + b"\r\n")[0] == 552
    assert listd.post(top + b"x" * (499_998 - len(top)) + b"\r\n") == 1


@pytest.mark.case("R1.8", "R1.2", capability="parsing")
def test_the_author_is_found_behind_quotes_and_comments(bench):
    listd = choir(bench)
    spellings = [
        f'"Bo <{BO}>" <{ANN}> (not (really) {CY})',
        f"(from <{BO}>) {ANN.upper()} (a \\) b)",
        f'"Lee, \\"Ann\\" :-(" <{ANN}>',
        f"Ann (5'2\" tall)\n\t<{ANN}>",
        f"<{ANN}>",
    ]
    for n, spelling in enumerate(spellings):
        assert shown(listd, mail(n, author=spelling), "from") == ANN, spelling


@pytest.mark.case("R1.8", "R1.9", capability="parsing")
def test_an_unusable_from_is_located(bench):
    listd = choir(bench)
    for spelling in [
        "",
        "Ann",
        f"{ANN}, {BO}",
        f"<{ANN}>,\n <{BO}>",
        f'"Ann <{ANN}>',
        f"{ANN} (Ann",
        f"({ANN})",
    ]:
        assert fault(listd, crlf(f"Subject: a\n b\nFrom: {spelling}\n\nHi\n")) == 3, spelling


@pytest.mark.case("R1.7", "R1.9", capability="parsing")
def test_the_lowest_line_at_fault_is_reported(bench):
    listd = choir(bench)
    assert fault(listd, b" folded\r\n" + mail("a")) == 1
    assert fault(listd, mail("a", "X-Long: a", " b", "Bad Name: x")) == 6
    assert fault(listd, mail("a", ": nameless")) == 4
    assert fault(listd, mail("a", f"FROM: {ANN}", "junk")) == 4
    assert fault(listd, mail("a", "junk", author="nobody")) == 1
    assert fault(listd, f"From: {ANN}\r\nSubject: a\nBcc: b\r\n\r\n".encode()) == 2
    assert fault(listd, crlf("Subject: a\njunk\n\n")) == 2
    assert fault(listd, crlf(f"Subject: a\n\nFrom: {ANN}\n")) == 0
    assert listd.post(mail("a")) == 1


@pytest.mark.case("R1.7", "R1.10", capability="parsing")
def test_subjects_are_unfolded_and_decoded(bench):
    listd = choir(bench)
    expected = {
        b"=?ISO-8859-1?q?Faur=e9_Requiem?=": "Fauré Requiem",
        b"=?utf-8?B?RHZvxZk=?=\r\n =?utf-8?Q?=C3=A1k?= tonight": "Dvořák tonight",
        b"=?utf-8?Q?a?= =?klingon?Q?b?= =?utf-8?Q?c?=": "a =?klingon?Q?b?= c",
        b"=?utf-8?Q?=FF?= x": "=?utf-8?Q?=FF?= x",
        b"  two\r\n\t lines \r\nSubject: second": "two lines",
        b"H\xe4ndel\r\nX-Note: H\xc3\xa4ndel": "Händel",
        b"Byrd \xc3\xa0 5\r\nX-Note: \xe4": "Byrd à 5",
    }
    for written, meant in expected.items():
        assert shown(listd, f"from: {ANN}\r\nSUBJECT:".encode() + written + b"\r\n\r\n", "subject") == meant
    assert shown(listd, crlf(f"From: {ANN}\n\nHi\n"), "subject") == ""


@pytest.mark.case("R1.12", "F1", "R2.4")
def test_strangers_are_refused_until_they_join_and_tags_are_members(bench):
    listd = choir(bench)
    assert listd.hand_in(mail("a", author="di@example.org"))[0] == 551
    assert shown(listd, mail("b", author="ann+phone@example.org"), "from") == "ann+phone@example.org"
    listd.do(f"JOIN {ALTOS} di@example.org")
    assert listd.post(mail("a", author="di@example.org")) == 2


@pytest.mark.case("R2.1", "R2.7", capability="parsing")
def test_ids_in_comments_and_quotes_do_not_count(bench):
    listd = choir(bench)
    assert shown(listd, crlf(f"From: {ANN}\nMessage-Id: (was <old>)\n <Ab@x> <c>\n\n"), "id") == "Ab@x"
    assert shown(listd, mail("ab@x"), "id") == "ab@x"
    assert shown(listd, crlf(f"From: {ANN}\nMessage-ID: <>\n\n"), "id") is None
    assert shown(listd, mail("r", 'In-Reply-To: "Bo <ab@x>" (and <ab@x>) <Ab@x>'), "parent") == 1


@pytest.mark.case("R2.2", "R3.1", capability="idempotency")
def test_a_repeat_keeps_its_number_and_makes_no_copies(bench):
    listd, relay = choir(bench).open(BASSES, ANN), Relay(bench)
    listd.post(mail("other"), BASSES)
    assert [listd.post(mail("a")), listd.post(mail("a"), BASSES)] == [1, 2]
    listd.do("FLUSH", f"LEAVE {ALTOS} {ANN}", f"JOIN {ALTOS} di@example.org")
    assert listd.post(b"Received: again\r\n" + mail("a", author=f"Ann <{ANN.upper()}>")) == 1
    listd.do("FLUSH")
    assert (relay.subjects(), relay.subjects("di@example.org")) == (["a"], [])


@pytest.mark.case("R2.2", "F2", capability="idempotency")
def test_a_known_id_belongs_to_its_author(bench):
    listd = choir(bench)
    listd.post(mail("a"))
    assert shown(listd, mail("a", body="Hello\n-- \nScanned\n"), "sha256") == sha256(b"Hello\r\n").hexdigest()
    assert listd.hand_in(mail("a", author=BO))[0] == 553
    assert listd.post(mail("b")) == 2


@pytest.mark.case("R2.3", capability="idempotency")
def test_messages_without_an_id_are_compared_by_content(bench):
    listd = choir(bench)
    text = f"From: {ANN}\nDate: Monday\nSubject: yes\n\nCount me in\n"
    changes = [("From", "Received: x\nFrom"), ("yes", "=?utf-8?Q?yes?="), ("Monday", " Monday ")]
    changes += [
        ("Monday", "Friday"),
        (ANN, BO),
        ("yes", "no"),
        ("me in", "me out"),
        ("Date", "Message-ID: <a>\nDate"),
    ]
    assert listd.post(crlf(text)) == 1
    assert [listd.post(crlf(text.replace(*change))) for change in changes] == [1, 1, 1, 2, 3, 4, 5, 6]


@pytest.mark.case("R2.5", "R1.6", capability="idempotency")
def test_simultaneous_repeats_make_one_post(bench):
    listd = choir(bench)
    numbers = race(*(partial(listd.twin().post, mail(n % 3)) for n in range(12)))
    assert numbers == numbers[:3] * 4
    assert sorted(numbers[:3]) == [1, 2, 3]


@pytest.mark.case("R2.6", "R3.1", capability="idempotency")
def test_a_post_cut_short_anywhere_is_delivered_once_when_resent(bench):
    wire, relay = bench.tripwire(), Relay(bench)
    listd = choir(bench, tripwire=wire)
    for point in range(1, 40):
        wire.kill_at(point)
        with suppress(OSError):
            listd.post(mail(point))
        wire.disarm()
        if wire.tripped:
            listd.daemon.kill()
            listd = Gateway(bench, tripwire=wire)
        assert listd.post(mail(point)) == point
        if not wire.tripped:
            break
    listd.do("FLUSH")
    assert relay.subjects(BO) == relay.subjects(CY) == [str(n + 1) for n in range(point)]


@pytest.mark.case("R2.7", "R2.8")
def test_a_late_post_adopts_the_replies_that_overtook_it(bench):
    listd = choir(bench).open(BASSES, ANN)
    listd.post(mail("c"), BASSES)
    listd.post(mail("a"))
    listd.post(mail("d", "References: <a>\n <b>", "In-Reply-To: <c> <a>"))
    assert parents(listd, 2) == [None, 1]
    listd.post(mail("b", "References: <a>"))
    assert parents(listd, 3) == [None, 3, 1]
    listd.post(mail("c"))
    assert parents(listd, 4) == [None, 4, 1, None]


@pytest.mark.case("R2.9", "R2.8")
def test_loops_are_broken_in_order_of_number(bench):
    listd = choir(bench)
    listd.post(mail("a", "References: <c> <a>"))
    listd.post(mail("b", "References: <z> <a>"))
    listd.post(mail("c", "References: <z> <b>"))
    assert parents(listd, 3) == [3, 1, None]
    listd.post(mail("z", "References: <b>"))
    assert parents(listd, 4) == [3, 1, 4, None]


@pytest.mark.case("R2.10")
def test_a_thread_is_listed_depth_first_from_its_root(bench):
    listd = choir(bench)
    for name, parent in ["br", "cr", "xy", "db", "rq", "ec", "fb"]:
        listd.post(mail(name, f"In-Reply-To: <{parent}>"))
    listing = [(entry["post"], entry["depth"]) for entry in listd.get(f"THREAD {ALTOS} 6")]
    assert listing == [(5, 0), (1, 1), (4, 2), (7, 2), (2, 1), (6, 2)]
