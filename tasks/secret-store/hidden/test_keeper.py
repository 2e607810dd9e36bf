import hashlib

import pytest
from support import INIT, audit, get, grant, ls, move, op, play, put


def dump(bench, *lines):
    bench.write("dump", "\n".join(line.replace("|", "\t") for line in lines))


def user(login, rules, password="pw"):
    return f"U|{login}|na${hashlib.sha256(('na' + password).encode()).hexdigest().upper()}|{rules}"


def adopt(**want):
    return op("adopt", want, file="dump")


@pytest.mark.case("R5.1", "R5.2", "R5.3", capability="migration")
def test_a_messy_dump_is_read_line_by_line(bench):
    bench.write(
        "dump",
        b"\xef\xbb\xbf# hi\r\n\r\nS\t Mail.Relay Key \t1\teA==\r\nS\ta..b\t1\teA==\n"
        b"S\t\xff\t1\teA==\nS\tb\t0\teA==\nS\tb\t1\te!A==\nS\tb\t1\nQ\nS\tz\t1\teA==",
    )
    play(bench, INIT, adopt(secrets=2, grants=0, skipped=[4, 5, 6, 7, 8, 9]), ls("", ["mail/relay-key", "z"]))


@pytest.mark.case("R5.3", "R5.4", "R5.5", capability="migration")
def test_revisions_keep_their_numbers_and_values(bench):
    dump(bench, "S|Db|10|Y2Fm6Q==", "S|DB|2|Y2Fmw6k=", "S|db|5|-", "S|db|9|")
    play(
        bench,
        INIT,
        adopt(secrets=1, skipped=[]),
        get("db", {"version": 10, "value": "café"}),
        get("db", {"value": "café"}, version=2),
        get("db", "missing", version=3),
        get("db", "destroyed", version=5),
        get("db", {"value": ""}, version=9),
        put("db", "v", {"version": 11}),
    )


@pytest.mark.case("R5.4", "F5", capability="migration")
def test_the_later_line_for_a_revision_stands(bench):
    dump(bench, "S|a|1|b25l", "S|A|1|dHdv")
    play(bench, INIT, adopt(skipped=[]), get("a", {"value": "two"}))


@pytest.mark.case("R5.6", "R5.9", capability="migration")
def test_what_is_ours_is_left_alone(bench):
    dump(bench, "S|a|7|eA==", "S|b|8|eA==", user("App", "*=rw"), "X|app")
    [app] = play(
        bench,
        INIT,
        put("a"),
        move("a", "b"),
        grant("app", {"b": ["read"]}),
        adopt(secrets=0, grants=0, skipped=[1, 2, 3, 4]),
    )
    play(
        bench,
        get("a", {"version": 1}, by=app),
        get("a", "unauthenticated", by="app:pw"),
        op("adopt", "forbidden", by=app, file="dump"),
    )


@pytest.mark.case("R5.7", "R5.8", capability="migration")
def test_old_passwords_work_until_rotated(bench):
    dump(bench, user("Bob", "Ci.*=r,CI.*=w", "p:Ö"), user("bob", "*=r"), user("eve", "ci=r"))
    token = "BOB:p:Ö"
    [new] = play(
        bench,
        INIT,
        adopt(grants=1, skipped=[2, 3]),
        put("ci/k", by=token),
        get("ci/k", by=token),
        get("x", "forbidden", by=token),
        get("ci/k", "unauthenticated", by="bob:p:ö"),
        op("rotate", by=token),
        get("ci/k", "unauthenticated", by=token),
    )
    play(bench, get("ci/k", by=new))


@pytest.mark.case("R5.9", capability="authority")
def test_a_leaver_stays_out_wherever_the_mark_is(bench):
    dump(bench, "X|ANN", user("ann", "*=r"), user("bob", "*=r"), "X|bob")
    play(
        bench,
        INIT,
        adopt(grants=2, skipped=[]),
        get("a", "unauthenticated", by="ann:pw"),
        get("a", "unauthenticated", by="bob:pw"),
        grant("ann", {}, "taken"),
    )


@pytest.mark.case("R5.10", "R4.3", capability="migration")
def test_old_scripts_fetch_by_old_names(bench):
    dump(bench, "S|Mail.Relay Key|1|Y2Fm6Q==", user("bob", "*=r"))
    play(bench, INIT, adopt(), move("mail", "post"))
    runs = [bench.run("fetch", name, env={"KEEPER_AUTH": "bob:pw"}) for name in ("Mail.Relay Key", "Nope")]
    assert [(run.code, run.stdout) for run in runs] == [(0, "café"), (3, "")]
    assert [(e["who"], e["op"]) for e in audit(bench)[-2:]] == [("bob", "get")] * 2
