import pytest
from support import ALL, INIT, get, grant, ls, op, play, put


def family(bench, **terms):
    """The tokens of a lead and of the service under it."""
    [lead] = play(bench, INIT, put("web/db"), put("web/tls"), grant("lead", {"web": ALL}, **terms))
    return lead, *play(bench, grant("app", {"web": ["read"]}, by=lead, ttl=1000))


@pytest.mark.case("R2.1", "R2.6", capability="authority")
def test_names_are_never_reused(bench):
    play(
        bench,
        INIT,
        grant("root", {}, "taken"),
        grant("a", {}),
        op("revoke", name="a"),
        grant("a", {}, "taken"),
        grant("b", {"x": []}, "malformed"),
        grant("b", {"x": ["own"]}, "malformed"),
    )


@pytest.mark.case("R2.2", "R2.3", capability="authority")
def test_rights_add_up_and_imply_nothing(bench):
    [app] = play(
        bench,
        INIT,
        put("web/db"),
        put("website"),
        grant("app", {"web": ["read"], "web/tmp": ["write"], "drop": ["write"]}),
    )
    play(
        bench,
        put("web/tmp/a", by=app),
        get("web/tmp/a", by=app),
        put("drop/a", by=app),
        *(get(path, "forbidden", by=app) for path in ("drop/a", "website", "nothing")),
        op("destroy", "forbidden", by=app, path="web/db", version=1),
        ls("", ["web/db", "web/tmp/a"], by=app),
    )


@pytest.mark.case("R2.4", capability="authority")
def test_nobody_gives_more_than_they_may_share(bench):
    [lead] = play(bench, INIT, grant("lead", {"a": ["read"], "a/b": ["share"]}))
    scopes = [{"a": ["read"]}, {"a/b": ["write"]}, {"a/b": ["read"], "": ["read"]}]
    play(
        bench,
        *(grant("app", scope, "forbidden", by=lead) for scope in scopes),
        grant("app", {"a/b/c": ["read"]}, by=lead),
    )


@pytest.mark.case("R2.5", capability="authority")
def test_a_child_ends_with_its_parent(bench):
    lead, app = family(bench, ttl=60)
    bench.clock.advance(seconds=59)
    play(bench, get("web/db", by=app))
    bench.clock.advance(seconds=1)
    play(bench, get("web/db", "unauthenticated", by=app), get("web/db", "unauthenticated", by=lead))


@pytest.mark.case("R2.6", capability="authority")
def test_revocation_runs_downwards_only(bench):
    lead, app = family(bench)
    play(
        bench,
        op("revoke", "forbidden", by=app, name="lead"),
        op("revoke", "forbidden", name="root"),
        op("revoke", "forbidden", name="nobody"),
        op("revoke", by=lead, name="lead"),
        op("revoke", name="lead"),
        get("web/db", "unauthenticated", by=app),
    )


@pytest.mark.case("R2.7", "R2.8", capability="authority")
def test_narrowing_a_lead_narrows_its_services_for_the_time_being(bench):
    _, app = family(bench)
    play(
        bench,
        op("rescope", name="lead", scope={"web/db": ["read"]}),
        get("web/tls", "forbidden", by=app),
        ls("", ["web/db"], by=app),
        op("rescope", name="lead", scope={"": ALL}),
        get("web/tls", by=app),
        put("web/tls", "v", "forbidden", by=app),
    )


@pytest.mark.case("R2.4", "R2.7", capability="authority")
def test_rescoping_is_no_way_up(bench):
    lead, app = family(bench)
    play(
        bench,
        op("rescope", "forbidden", by=lead, name="lead", scope={"web": ALL}),
        op("rescope", "forbidden", by=lead, name="app", scope={"": ["read"]}),
        op("rescope", by=lead, name="app", scope={"web": ["write"]}),
        put("web/db", by=app),
    )


@pytest.mark.case("R2.9", capability="authority")
def test_rotation_keeps_the_grant_and_times_out_the_token(bench):
    lead, app = family(bench)
    [new] = play(bench, op("rotate", by=lead, grace=30), get("web/db", by=lead))
    bench.clock.advance(seconds=30)
    play(
        bench,
        get("web/db", "unauthenticated", by=lead),
        get("web/db", by=app),
        op("revoke", by=new, name="app"),
    )


@pytest.mark.case("R2.9", "F2", capability="authority")
def test_an_outgoing_token_only_reads(bench):
    play(
        bench,
        INIT,
        put("a"),
        op("rotate", grace=30),
        ls("", ["a"]),
        put("a", "v", "forbidden"),
        op("rotate", "forbidden"),
        grant("heir", {}, "forbidden"),
    )


@pytest.mark.case("R2.10", capability="authority")
def test_a_second_rotation_ends_the_first_grace(bench):
    [second] = play(bench, INIT, put("a"), op("rotate", grace=500))
    play(bench, op("rotate", by=second, grace=5), get("a", "unauthenticated"), get("a", by=second))
