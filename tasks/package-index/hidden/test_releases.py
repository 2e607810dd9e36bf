from functools import partial
from hashlib import sha256
from urllib.parse import quote

import pytest
from support import Client, start, upload

from testkit import race


def matching(root, range_):
    return " ".join(root.get(f"/packages/p?range={quote(range_)}")["versions"])


@pytest.mark.case("R1.1", "R1.2", "R1.4", "R1.5")
def test_malformed_releases_are_refused(root):
    for release in ["Big/1.0.0", "a..b/1.0.0", "a/1.0", "a/01.0.0", "a/1.0.0-rc", "a/1.0.0-dev1"]:
        assert root.attempt(release) == 400, release
    ranges = ["", "1.0.0", ">= 1.0.0", "^1.0", "* ||", 7]
    for body in [b"{", [], {}, {"archive": "!!!"}, upload({"B": "*"}), *(upload({"b": r}) for r in ranges)]:
        assert root.status("PUT", "/packages/a/1.0.0", body) == 400, body
    assert Client(root.server, "wrong").status("PUT", "/packages/a/1.0.0", b"{") == 401
    assert root.anonymous().status("GET", "/packages/a") == 404


@pytest.mark.case("R1.3", "R1.7", "R1.9", "R1.10")
def test_a_yanked_release_is_still_served_after_a_kill(bench, root):
    content = bytes(range(256))
    root.expect(201, "PUT", "/packages/a/1.0.0", {"archive": upload(content=content)["archive"], "note": 1})
    root.yank("a/1.0.0", "first")
    assert root.yank("a/1.0.0", "second")["yanked"] == "first"
    root.expect(400, "POST", "/packages/a/1.0.0/yank", {"reason": ""})
    root.expect(404, "POST", "/packages/a/2.0.0/restore", {})
    root.server.kill()
    reader = start(bench).anonymous()
    release = reader.get("/packages/a/1.0.0")
    assert [release[key] for key in ("sha256", "requires", "yanked")] == [
        sha256(content).hexdigest(),
        {},
        "first",
    ]
    assert reader.send("GET", "/packages/a/1.0.0/archive").body == content


@pytest.mark.case("R1.4", "R1.5", "R1.6", "R1.11")
def test_ranges_and_the_order_of_versions(root):
    ascending = "0.0.3 0.0.4 0.2.1 0.2.10 0.3.0 1.9.0 1.10.0 2.0.0-a2 2.0.0-a10 2.0.0-rc1 2.0.0 2.1.0-b1"
    root.publish(*(f"p/{version}" for version in sorted(ascending.split(), reverse=True)))
    assert root.get("/packages/p")["versions"] == ascending.split()
    expected = {
        "^0.0.3 || ^0.2.1": "0.0.3 0.2.1 0.2.10",
        "^1.2.0": "1.9.0 1.10.0",
        ">0.3.0 <2.0.0 !=1.9.0": "1.10.0",
        ">=2.0.0-a3": "2.0.0-a10 2.0.0-rc1 2.0.0",
        "^2.0.0-rc1": "2.0.0-rc1 2.0.0",
        "=2.0.0-a2 || >1.10.0": "2.0.0-a2 2.0.0",
        "* <=0.0.4": "0.0.3 0.0.4",
    }
    assert {range_: matching(root, range_) for range_ in expected} == expected


@pytest.mark.case("R1.11", "F1")
def test_latest_prefers_final_releases(root):
    root.publish("p/1.0.0", "p/2.0.0-b1", "p/2.0.0-rc1")
    for version in ["1.0.0", "2.0.0-rc1", "2.0.0-b1"]:
        assert root.get("/packages/p?range=%3D9.0.0")["latest"] == version
        root.yank(f"p/{version}")
    assert [root.get("/packages/p")[key] for key in ("versions", "latest")] == [[], None]


@pytest.mark.case("R1.8", capability="idempotency")
def test_publishing_again_neither_changes_nor_restores(root):
    root.publish("p/1.0.0", a="*", b="^1.0.0")
    root.yank("p/1.0.0")
    assert (
        root.expect(200, "PUT", "/packages/p/1.0.0", upload({"b": "^1.0.0", "a": "*"}))["yanked"] == "broken"
    )
    root.expect(409, "PUT", "/packages/p/1.0.0", upload({"a": "*"}))


@pytest.mark.case("R1.3", "R1.8", capability="idempotency")
def test_rival_publishers_agree_on_one_winner(root):
    bodies = [upload(content=content) for content in (b"left", b"right")] * 5
    statuses = race(*(partial(root.status, "PUT", "/packages/p/1.0.0", body) for body in bodies))
    winner = [b"left", b"right"].index(root.send("GET", "/packages/p/1.0.0/archive").body)
    assert (sorted(statuses[winner::2]), statuses[1 - winner :: 2]) == ([200] * 4 + [201], [409] * 5)


@pytest.mark.case("R2.1", "R2.2", capability="graphs")
def test_backing_off_forgets_what_the_abandoned_release_required(root):
    root.publish("a/3.0.0", ghost="*")
    root.publish("a/2.0.0", b="*", z="^2.0.0")
    root.publish("a/1.0.0", "m/1.0.0", z="^1.0.0")
    root.publish("b/1.0.0", "z/1.0.0", "z/1.1.0", "z/2.0.0")
    assert root.anonymous().picks(a="*", m="*") == {"a": "1.0.0", "m": "1.0.0", "z": "1.1.0"}
    assert root.picks(a=">=2.0.0", m="*") is None


@pytest.mark.case("R2.1", "R2.2", capability="graphs")
def test_a_later_pick_constrains_an_earlier_one_and_itself(root):
    root.publish("a/1.0.0", "a/2.0.0", b="*")
    root.publish("b/1.0.0", a="^1.0.0", b="^1.0.0")
    root.publish("b/2.0.0", b="^1.0.0")
    assert root.picks(a="*") == {"a": "1.0.0", "b": "1.0.0"}


@pytest.mark.case("R2.3", capability="graphs")
def test_the_first_name_required_so_far_gets_its_way(root):
    root.publish("b/1.0.0", "x/1.0.0", "x/2.0.0")
    root.publish("b/2.0.0", x="^1.0.0")
    root.publish("c/1.0.0", "y/1.0.0", b="*")
    assert root.picks(x="*", c="*") == {"b": "2.0.0", "c": "1.0.0", "x": "1.0.0"}
    assert root.picks(y="*", x="*") == {"b": "1.0.0", "x": "2.0.0", "y": "1.0.0"}


@pytest.mark.case("R2.4", "R1.6")
def test_kept_versions_are_only_preferred(root):
    root.publish("a/1.0.0", "a/2.0.0", "a/3.0.0", "a/4.0.0-rc1", "b/1.0.0")
    kept = [root.picks({"a": v, "b": "1.0.0"}, a=">1.0.0") for v in ("2.0.0", "1.0.0", "9.0.0", "4.0.0-rc1")]
    assert kept == [{"a": "2.0.0"}] + [{"a": "3.0.0"}] * 3


@pytest.mark.case("R2.5", "F2")
def test_only_a_lock_file_can_have_a_yanked_release(root):
    root.publish("a/1.0.0", "a/2.0.0")
    root.yank("a/2.0.0")
    assert [root.picks(a="*"), root.picks(a="=2.0.0")] == [{"a": "1.0.0"}, None]
    assert root.picks({"a": "2.0.0"}, a="*") == {"a": "2.0.0"}


@pytest.mark.case("R2.6", "R2.3", capability="graphs")
def test_bystanders_are_not_tried_in_every_combination(root):
    bystanders = {f"m{n}": "*" for n in range(24)}
    root.publish(*(f"{name}/{major}.0.0" for name in ["a", *bystanders] for major in (1, 2, 3)))
    root.publish("y/1.0.0", z="*")
    root.publish("z/1.0.0", a="^1.0.0")
    expected = dict.fromkeys(bystanders, "3.0.0") | dict.fromkeys("ayz", "1.0.0")
    assert root.picks(a="*", y="*", **bystanders) == expected
    assert root.picks(a=">1.0.0", y="*", **bystanders) is None


@pytest.mark.case("R2.7", capability="graphs")
def test_install_groups_cycles_and_takes_the_first_that_is_ready(root):
    for name, needs in {
        "a": "x",
        "b": "ez",
        "e": "f",
        "f": "b",
        "c": "c",
        "x": "",
        "y": "",
        "z": "",
        "d": "ef",
    }.items():
        root.publish(f"{name}/1.0.0", **dict.fromkeys(needs, "*"))
    solved = root.expect(200, "POST", "/resolve", {"requires": dict.fromkeys("ydca", "*")})
    assert solved["install"] == [["c"], ["x"], ["a"], ["y"], ["z"], ["b", "e", "f"], ["d"]]


@pytest.mark.case("R2.8", capability="graphs")
def test_impact_spreads_only_where_nothing_else_will_do(root):
    root.publish("log/1.0.0", "log/2.0.0")
    root.publish("log/2.1.0", "broken/1.0.0", ghost="*", log="*")
    root.publish("easy/1.0.0", log="*")
    root.publish("web/1.10.0", "web/1.9.0", "gone/1.0.0", log="^2.0.0")
    root.publish("app/1.0.0", web="*")
    root.yank("gone/1.0.0")
    assert root.stranded("log/2.0.0") == ["app/1.0.0", "web/1.9.0", "web/1.10.0"]
    assert root.stranded("web/1.9.0") == root.stranded("gone/1.0.0") == []


@pytest.mark.case("R2.8", capability="graphs")
def test_a_cycle_supports_itself_and_falls_as_one(root):
    root.publish("base/1.0.0")
    root.publish("a/1.0.0", b="*")
    root.publish("b/1.0.0", a="*", base="*")
    assert (root.stranded("base/1.0.0"), root.stranded("a/1.0.0")) == (["a/1.0.0", "b/1.0.0"], ["b/1.0.0"])
