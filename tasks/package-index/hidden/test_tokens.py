from base64 import b64encode
from contextlib import suppress
from functools import partial

import pytest
from support import ROOT_TOKEN, entry, start, upload

from testkit import race


def works(*tokens):
    return [token.status("GET", "/packages/nothing") != 401 for token in tokens]


def minting(token, **grants):
    return token.status("POST", "/tokens", {"grants": grants})


@pytest.mark.case("R3.1", "R3.2", capability="authority")
def test_patterns_stop_at_dots_and_actions_are_separate(root):
    team = root.child(publish=["acme.*", "tool"], yank=["other"])
    names = ["acme.a", "acme.a.b", "tool", "acme", "acmeco.a", "tool.x", "other"]
    assert [team.attempt(f"{name}/1.0.0") for name in names] == [201] * 3 + [403] * 4
    root.publish("other/1.0.0")
    assert team.attempt("other/1.0.0") == 403
    team.yank("other/1.0.0")
    for release in ["tool/1.0.0", "tool/9.0.0"]:
        team.expect(403, "POST", f"/packages/{release}/restore", {})
    assert [minting(root, publish=["acme*"]), minting(root, admin=["*"]), minting(root, yank="*")] == [
        400
    ] * 3


@pytest.mark.case("R3.3", capability="authority")
def test_a_child_cannot_ask_for_more(root):
    team = root.child(publish=["acme.*", "tool"])
    patterns = ["acme.*", "acme.a.*", "acme.a", "tool", "*", "acme", "tool.*", "acmeco.*"]
    assert [minting(team, publish=[pattern]) for pattern in patterns] == [201] * 4 + [403] * 4
    assert minting(team, yank=["tool"]) == 403


@pytest.mark.case("R3.3", "R3.7", capability="authority")
def test_narrowing_reaches_grandchildren_and_can_be_undone(root):
    team = root.child(publish=["acme.*"])
    lead = team.child(publish=["acme.*"])
    job = lead.child(publish=["acme.*"])
    assert root.regrant(team, publish=["acme.a"]) == 200
    assert [job.attempt("acme.a/1.0.0"), job.attempt("acme.b/1.0.0"), minting(job, publish=["acme.b"])] == [
        201,
        403,
        403,
    ]
    assert [team.regrant(team, publish=["acme.a"]), lead.regrant(job, publish=["acme.b"])] == [403, 403]
    assert root.regrant(team, publish=["*"]) == 200
    assert [job.attempt("acme.b/1.0.0"), job.attempt("other/1.0.0")] == [201, 403]


@pytest.mark.case("R3.4", "R3.5", "F3", capability="authority")
def test_expiry_is_inherited(bench, root):
    end = int(bench.clock.now.timestamp()) + 60
    team = root.child(expires=end)
    lead, twin = team.child(), team.child(expires=end)
    lead.expect(403, "POST", "/tokens", {"grants": {}, "expires": end + 1})
    bench.clock.advance(seconds=59)
    assert works(team, lead, twin) == [True] * 3
    bench.clock.advance(seconds=1)
    assert works(team, lead, twin) == [False] * 3


@pytest.mark.case("R3.6", "R3.5", capability="authority")
def test_revoking_goes_down_the_tree_only(root):
    team, rival = root.child(), root.child()
    lead = team.child()
    job, other = lead.child(), team.child()
    for outsider in (rival, job, other):
        outsider.expect(404, "DELETE", f"/tokens/{lead.id}")
        outsider.expect(404, "POST", f"/tokens/{lead.id}/rotate", {"grace": 0})
        assert outsider.regrant(lead) == 404
    lead.expect(200, "DELETE", f"/tokens/{lead.id}")
    team.expect(200, "DELETE", f"/tokens/{lead.id}")
    assert works(team, other, lead, job) == [True, True, False, False]


@pytest.mark.case("R3.8", "R3.6", capability="authority")
def test_only_the_last_replaced_secret_has_grace(bench, root):
    first = root.child()
    job = first.child()
    second = first.rotate(first, grace=600)
    assert works(first, second, job) == [True] * 3
    third = root.rotate(first, grace=60)
    assert (third.id, works(first, second, third)) == (first.id, [False, True, True])
    bench.clock.advance(seconds=60)
    assert works(second, third, job) == [False, True, True]
    fourth = third.rotate(third, grace=600)
    root.expect(200, "DELETE", f"/tokens/{first.id}")
    assert works(third, fourth, job) == [False] * 3


@pytest.mark.case("R3.9", capability="authority")
def test_a_replaced_secret_cannot_dig_itself_in(root):
    old = root.child(publish=["*"])
    job = old.child()
    root.rotate(old, grace=600)
    assert [old.attempt("a/1.0.0"), minting(old), old.regrant(job)] == [201, 403, 403]
    old.expect(403, "POST", f"/tokens/{old.id}/rotate", {"grace": 9999})
    old.expect(403, "DELETE", f"/tokens/{job.id}")


@pytest.mark.case("R3.10", "R4.5", capability="authority")
def test_secrets_can_be_repeated_but_are_not_on_disk(bench, root):
    team = root.child(key="make")
    rotated = team.rotate(team, grace=600, key="turn")
    root.server.kill()
    stored = b"".join(path.read_bytes() for path in bench.data.rglob("*") if path.is_file())
    for secret in (ROOT_TOKEN.encode(), team.secret.encode(), rotated.secret.encode()):
        assert not any(form in stored for form in (secret, secret.hex().encode(), b64encode(secret)))
    root = start(bench)
    again = root.child(key="make")
    assert (again.id, again.secret) == (team.id, team.secret)
    assert again.rotate(team, grace=600, key="turn").secret == rotated.secret


@pytest.mark.case("R4.1", capability="idempotency")
def test_a_late_repeat_undoes_nothing(root):
    first = root.expect(201, "PUT", "/packages/a/1.0.0", upload(), key="put")
    yanked = root.yank("a/1.0.0", key="yank")
    respelled = b'{ "requires": {},\n "archive": "Y29kZQ==" }'
    assert root.expect(201, "PUT", "/packages/a/1.0.0", respelled, key="put") == first
    root.restore("a/1.0.0")
    assert root.yank("a/1.0.0", key="yank") == yanked
    assert root.get("/packages/a/1.0.0")["yanked"] is None


@pytest.mark.case("R4.2", "R4.4", capability="idempotency")
def test_a_key_is_bound_by_its_first_success(root):
    root.expect(404, "POST", "/packages/a/1.0.0/yank", {"reason": "broken"}, key="k")
    root.publish("a/1.0.0", "a/2.0.0")
    root.yank("a/1.0.0", key="k")
    for release, body in [
        ("a/2.0.0", {"reason": "broken"}),
        ("a/1.0.0", {"reason": "slow"}),
        ("a/1.0.0", b"{"),
    ]:
        root.expect(422, "POST", f"/packages/{release}/yank", body, key="k")
    assert root.get("/packages/a")["versions"] == ["2.0.0"]


@pytest.mark.case("R4.3", capability="idempotency")
def test_keys_belong_to_tokens_and_not_to_secrets(root):
    one, two = root.child(), root.child()
    made = one.child(key="k")
    assert two.child(key="k").id != made.id
    assert root.rotate(one, grace=0).child(key="k").id == made.id


@pytest.mark.case("R4.6", "F4", capability="authority")
def test_a_narrowed_token_gets_its_repeat_and_a_revoked_one_does_not(root):
    team = root.child(publish=["*"])
    repeat = partial(team.status, "PUT", "/packages/a/1.0.0", upload(), key="k")
    assert [repeat(), root.regrant(team), repeat()] == [201, 200, 201]
    root.expect(200, "DELETE", f"/tokens/{team.id}")
    assert repeat() == 401


@pytest.mark.case("R4.7", "R4.5", capability="idempotency")
def test_simultaneous_repeats_rotate_once(root):
    team = root.child()
    rotated = race(*[partial(root.rotate, team, grace=60, key="k")] * 10)
    assert len({token.secret for token in rotated}) == 1
    assert works(team, rotated[0]) == [True, True]


@pytest.mark.case("R4.8", "R4.9", capability="idempotency")
def test_a_bundle_killed_anywhere_is_answered_in_full_by_its_repeat(bench):
    wire = bench.tripwire()
    root = start(bench, tripwire=wire)
    root.publish("warm/1.0.0")
    for point in range(1, 40):
        request = "POST", "/bundles", {"releases": [entry(f"{name}/{point}.0.0") for name in "ab"]}
        wire.kill_at(point)
        with suppress(OSError):
            root.send(*request, key=f"k{point}")
        wire.disarm()
        if wire.tripped:
            root.server.kill()
            root = start(bench, tripwire=wire)
        assert len({root.status("GET", f"/packages/{name}/{point}.0.0") for name in "ab"}) == 1
        assert root.expect(201, *request, key=f"k{point}")["added"] == 2
        if not wire.tripped:
            break


@pytest.mark.case("R4.9", "R4.10")
def test_a_bundle_is_refused_as_a_whole(root):
    root.publish("a/1.0.0")
    team = root.child(publish=["a", "b"])
    same, new, clash, foreign = (
        entry("a/1.0.0"),
        entry("b/1.0.0"),
        entry("a/1.0.0", content=b"x"),
        entry("c/1.0.0"),
    )
    bundles = [[], [new, new], [new, foreign, entry("b/2")], [new, clash, foreign], [new, clash]]
    assert [team.status("POST", "/bundles", {"releases": b}) for b in bundles] == [400, 400, 400, 403, 409]
    assert team.expect(201, "POST", "/bundles", {"releases": [same, new]})["added"] == 1
    assert team.expect(200, "POST", "/bundles", {"releases": [same, new]})["added"] == 0
