import pytest
from support import entry, start


def page(client, query):
    answer = client.get(f"/packages?{query}")
    return [f"{package['name']}/{package['latest']}" for package in answer["packages"]], answer["cursor"]


def hide(client, name, private=True):
    client.expect(200, "PUT", f"/privacy/{name}", {"private": private})


def imported(root, *lines):
    outcome = root.expect(200, "POST", "/imports", "\n".join(lines).replace("|", "\t"))
    return outcome["added"], outcome["present"], outcome["skipped"]


def at(hour, offset="+00:00"):
    return f"2021-03-04T{hour:02}:00:00{offset}"


@pytest.mark.case("R5.1", "R5.2", capability="snapshots")
def test_only_real_changes_take_serials_and_bundles_are_not_split(root):
    root.publish("a/1.0.0")
    root.attempt("a/1.0.0")
    root.restore("a/1.0.0")
    root.child()
    root.expect(409, "POST", "/bundles", {"releases": [entry("z/1.0.0"), entry("a/1.0.0", content=b"x")]})
    root.expect(
        201,
        "POST",
        "/bundles",
        {"releases": [entry(r) for r in ("b/1.10.0", "a/1.0.0", "b/1.9.0", "a/2.0.0")]},
    )
    root.yank("a/1.0.0")
    root.yank("a/1.0.0", "again")
    root.restore("a/1.0.0")
    assert root.changes("?after=1&limit=1") == (
        ["2 publish a/2.0.0", "2 publish b/1.9.0", "2 publish b/1.10.0"],
        2,
    )
    assert root.changes("?after=2") == (["3 yank a/1.0.0", "4 restore a/1.0.0"], 4)
    assert root.changes("?after=4") == ([], 4)


@pytest.mark.case("R5.3", capability="snapshots")
def test_each_serial_keeps_its_own_yanks(root):
    root.publish("a/1.0.0")
    root.yank("a/1.0.0", "first")
    root.restore("a/1.0.0")
    root.yank("a/1.0.0", "second")
    root.publish("a/2.0.0")
    assert [root.get(f"/packages/a/1.0.0?at={n}")["yanked"] for n in (1, 2, 3, 4)] == [
        None,
        "first",
        None,
        "second",
    ]
    assert [root.get(f"/packages/a?at={n}")["versions"] for n in (2, 3, 5)] == [[], ["1.0.0"], ["2.0.0"]]
    targets = [
        "packages/a?at=0",
        "packages/a/2.0.0/archive?at=4",
        "packages/a?at=6",
        "packages/a?at=-1",
        "changes?after=6",
    ]
    assert [root.status("GET", f"/{target}") for target in targets] == [404, 404, 400, 400, 400]


@pytest.mark.case("R5.3", "R2.3", "R2.8", capability="snapshots")
def test_an_old_resolution_and_impact_can_be_reproduced(root):
    root.publish("app/1.0.0", log="*")
    root.publish("log/1.0.0", "log/1.1.0")
    root.yank("log/1.0.0")
    assert root.picks(query="?at=1", app="*") is None
    assert [root.picks(query=f"?at={n}", app="*")["log"] for n in (2, 3)] == ["1.0.0", "1.1.0"]
    assert [root.stranded("log/1.0.0", f"?at={n}") for n in (2, 3)] == [["app/1.0.0"], []]


@pytest.mark.case("R5.4", "R5.5", capability="snapshots")
def test_pages_stay_at_their_serial_through_changes_and_a_restart(bench, root):
    root.publish("e/1.0.0", "a/1.0.0", "g/1.0.0", "c/1.0.0")
    first, cursor = page(root, "limit=1")
    root.publish("b/1.0.0", "c/2.0.0", "z/1.0.0")
    root.yank("e/1.0.0")
    root.server.kill()
    root = start(bench)
    second, onward = page(root, f"limit=2&cursor={cursor}")
    assert first + second == ["a/1.0.0", "c/1.0.0", "e/1.0.0"]
    assert page(root, f"limit=1&cursor={onward}") == (["g/1.0.0"], None)
    assert page(root, f"limit=2&cursor={cursor}")[0] == second


@pytest.mark.case("R5.4", "R5.5", "R5.3", capability="snapshots")
def test_paging_can_start_in_the_past(root):
    root.publish("a/1.0.0", "c/1.0.0")
    root.yank("c/1.0.0")
    root.publish("b/1.0.0")
    assert page(root, f"cursor={page(root, 'at=3&limit=1')[1]}") == (["c/None"], None)
    assert [root.status("GET", f"/packages?{query}") for query in ("limit=0", "limit=1001", "cursor=!")] == [
        400
    ] * 3


@pytest.mark.case("R5.6", "F5", capability="authority")
def test_who_sees_a_private_package(root):
    reader, publisher, yanker = (root.child(**{action: ["sec.*"]}) for action in ("read", "publish", "yank"))
    reader.expect(403, "PUT", "/privacy/sec.keys", {"private": True})
    hide(publisher, "sec.keys")
    publisher.publish("sec.keys/1.0.0")
    callers = [root, reader, publisher, yanker, root.anonymous()]
    assert [caller.status("GET", "/packages/sec.keys") for caller in callers] == [200, 200, 200, 404, 404]
    hide(root, "sec.keys", False)
    root.anonymous().get("/packages/sec.keys")


@pytest.mark.case("R5.7", "R5.1", capability="authority")
def test_a_private_package_leaves_no_trace_in_any_read(root):
    root.publish("base/1.0.0", "app/1.0.0")
    root.publish("app/2.0.0", keys="*")
    root.publish("keys/1.0.0", "aa/1.0.0", base="*")
    hide(root, "keys")
    hide(root, "aa")
    public = root.anonymous()
    assert [public.status("GET", f"/packages/keys/1.0.0{tail}") for tail in ("", "/archive", "/impact")] == [
        404
    ] * 3
    assert (root.picks(app="*")["app"], public.picks(app="*")) == ("2.0.0", {"app": "1.0.0"})
    assert (len(root.stranded("base/1.0.0")), public.stranded("base/1.0.0")) == (3, [])
    assert page(public, "limit=2") == (["app/2.0.0", "base/1.0.0"], None)
    assert public.changes("?after=2") == (["3 publish app/2.0.0"], 5)


@pytest.mark.case("R5.8", capability="authority")
def test_the_past_and_old_cursors_carry_no_rights(root):
    root.publish("a/1.0.0", "b/1.0.0", "c/1.0.0")
    team = root.child(read=["*"])
    job = team.child(read=["b"])
    hide(root, "b")
    onward = f"cursor={page(job, 'limit=1')[1]}"
    assert page(job, onward)[0] == ["b/1.0.0", "c/1.0.0"]
    assert root.regrant(team) == 200
    assert page(job, onward)[0] == ["c/1.0.0"]
    assert job.status("GET", "/packages/b/1.0.0/archive?at=2") == 404


@pytest.mark.case("R6.2", "R6.3", "R6.4")
def test_old_names_versions_and_conditions_are_translated(root):
    needs = "A_b ~> 1.2; c ~>0.2.3, != v0.2.05; d 1.x;e 1.9.x; f; g 2; a-B <1.8.rc1"
    lines = ["\ufeff# log\r", "\r", f"{at(1)}| PUSH |Team/Core_Lib|v1.02.beta3|eA==|{needs}|surplus\r"]
    assert imported(root, *lines) == (1, 0, [])
    assert root.get("/packages/team.core-lib/1.2.0-b3")["requires"] == {
        "a-b": ">=1.2.0 <2.0.0 <1.8.0-rc1",
        "c": ">=0.2.3 <0.3.0 !=0.2.5",
        "d": ">=1.0.0 <2.0.0",
        "e": ">=1.9.0 <1.10.0",
        "f": "*",
        "g": "=2.0.0",
    }


@pytest.mark.case("R6.5", "R6.1", "R5.2", capability="snapshots")
def test_the_outcome_of_a_log_enters_as_one_serial(root):
    lines = [f"{at(9, '-05:00')}|push|a|1|bmV3", f"{at(12)}|push|A|v1.0|b2xk", f"{at(13)}|pull|a|1.0.0"]
    lines += [f"{at(8)}|pull|b|1", f"{at(7)}|push|b|1|eA==", f"{at(7)}|pull|b|1|early"]
    lines += [f"{at(7)}|push|c|1|eA==", f"{at(9, '+01:00')}|pull|c|1|oops", f"{at(8)}|unpull|c|1"]
    assert imported(root, *lines) == (3, 0, [])
    assert root.changes() == (
        ["1 publish a/1.0.0", "1 publish b/1.0.0", "1 yank b/1.0.0", "1 publish c/1.0.0"],
        1,
    )
    assert root.send("GET", "/packages/a/1.0.0/archive").body == b"new"
    assert root.get("/packages/b/1.0.0?at=1")["yanked"] == "pulled"


@pytest.mark.case("R6.6", "R6.1", capability="idempotency")
def test_importing_again_leaves_our_decisions_alone(root):
    root.publish("ours/1.0.0")
    lines = [
        f"{at(2)}|push|ours|1|eA==",
        f"{at(1)}|push|ours|1|Y29kZQ==",
        f"{at(1)}|push|a|1|eA==",
        f"{at(2)}|pull|a|1",
    ]
    assert imported(root, *lines) == (1, 0, [1])
    root.restore("a/1.0.0")
    assert imported(root, *lines) == (0, 1, [1])
    assert root.changes("?after=2") == (["3 restore a/1.0.0"], 3)


@pytest.mark.case("R6.7", "R6.1")
def test_lines_that_make_no_sense_are_skipped(root):
    lines = [
        f"{at(1)}|pull|ghost|1",
        f"{at(1)}|push|a|1|b2xk",
        f"{at(2)}|push|a|1|eA==|b ~> 1",
        f"{at(2, '')}|pull|a|1",
    ]
    lines += ["", f"{at(3)}|burn|a|1", f"{at(3)}|push|a b|1|eA==", f"{at(3)}|push|c|1|!!!", "2021-03"]
    root.child(publish=["*"], yank=["*"]).expect(403, "POST", "/imports", "# empty\n")
    assert imported(root, *lines) == (1, 0, [1, 3, 4, 6, 7, 8, 9])
    assert root.send("GET", "/packages/a/1.0.0/archive").body == b"old"
