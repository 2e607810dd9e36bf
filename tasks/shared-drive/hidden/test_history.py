from functools import partial

import pytest
from support import Company


def page(person, folder, limit, cursor=None):
    answer = person.do(
        f"GET /items/{folder}/children?limit={limit}" + (f"&cursor={cursor}" if cursor else "")
    )
    return "".join(item["name"] for item in answer["items"]), answer["next"]


@pytest.mark.case("R5.1", capability="snapshots")
def test_every_kind_of_change_leaves_the_past_alone(bench):
    company = Company(bench)
    (ann, bob, cy, di), admin, drive = company.staff, company.admin, company.drive
    folder = ann.folder("merger", drive)
    file = ann.file("terms", folder)
    changes = [
        partial(company.group, "inner", bob),
        partial(company.group, "deal", "inner"),
        partial(ann.share, folder, "deal", "manager"),
        partial(bob.share, file, cy, "editor"),
        partial(ann.share, drive, di, "viewer"),
        partial(ann.patch, folder, sealed=True),
        partial(admin.do, "POST /users/bob/suspend"),
        partial(admin.do, "POST /users/bob/restore"),
        partial(company.group, "inner", di),
        partial(admin.do, "DELETE /groups/deal"),
        partial(ann.patch, file, parent=drive),
        partial(ann.share, drive, di, "editor"),
        partial(ann.unshare, drive, di),
    ]
    seen = {}
    for change in changes:
        bench.clock.advance(minutes=1)
        change()
        seen[f"{bench.clock.now:%Y-%m-%dT%H:%M:%SZ}"] = admin.people(file)
    company.restart()
    assert {moment: admin.people(file, moment) for moment in seen} == seen
    assert seen["2030-01-07T09:05:00Z"] == {
        "ann": "manager",
        "bob": "manager",
        "cy": "editor",
        "di": "viewer",
    }


@pytest.mark.case("R5.1", "R4.4", capability="snapshots")
def test_deadlines_that_passed_in_silence_are_in_the_past_too(bench):
    company = Company(bench)
    (ann, bob, *_), drive = company.staff, company.drive
    ann.share(drive, bob, "viewer", since="2030-01-10", until="2030-01-11")
    bench.clock.set("2030-02-01T00:00:00Z")
    ann.share(drive, bob, "viewer")
    moments = ["09T23:59:59Z", "09T19:00:00-05:00", "12T00:59:59%2B01:00", "12T00:00:00Z"]
    assert ["bob" in ann.people(drive, f"2030-01-{moment}") for moment in moments] == [
        False,
        True,
        True,
        False,
    ]
    for moment in ("2030-02-01T00:00:01Z", "2030-01-10T00:00:00", "2030-01-10"):
        ann.cannot(400, f"GET /items/{drive}/people?at={moment}")


@pytest.mark.case("R5.2", capability="snapshots")
def test_who_may_ask_about_the_past_is_decided_now(bench):
    company = Company(bench)
    (ann, bob, cy, _), admin, drive = company.staff, company.admin, company.drive
    folder, then = ann.folder("f", drive), "2030-01-07T09:00:00Z"
    file = ann.file("doc", folder)
    ann.share(drive, bob, "manager")
    bench.clock.advance(hours=1)
    ann.unshare(drive, bob)
    ann.share(drive, cy, "manager")
    bob.cannot(404, f"GET /items/{file}/people?at={then}")
    assert cy.people(file, then) == {"ann": "manager", "bob": "manager"}
    ann.do(f"DELETE /items/{folder}")
    assert admin.people(file, then) == {"ann": "manager", "bob": "manager"}
    ann.cannot(404, f"GET /items/{file}/people?at={then}")
    for moment in ("08:59:59", "10:00:00"):
        admin.cannot(404, f"GET /items/{file}/people?at=2030-01-07T{moment}Z")


@pytest.mark.case("R5.3", "F5", capability="snapshots")
def test_old_versions_are_for_those_who_could_and_can_see_them(bench):
    company = Company(bench)
    (ann, bob, cy, _), drive = company.staff, company.drive
    file = ann.file("draft", drive, "first")
    ann.do(f"PUT /items/{file}/content", {"content": "rude"})
    ann.share(file, cy, "viewer")
    bench.clock.advance(hours=1)
    ann.do(f"PUT /items/{file}/content", {"content": "polite"})
    ann.patch(file, name="letter", parent=ann.folder("sent", drive))
    ann.share(file, bob, "viewer")
    ann.unshare(file, cy)
    old = ann.do(f"GET /items/{file}?at=2030-01-07T09:59:59Z")
    assert (old["name"], old["parent"], old["content"]) == ("draft", drive, "rude")
    for person in (bob, cy):
        person.cannot(404, f"GET /items/{file}?at=2030-01-07T09:59:59Z")
    assert bob.do(f"GET /items/{file}?at=2030-01-07T10:00:00Z")["content"] == "polite"


@pytest.mark.case("R5.4", "R5.5", capability="snapshots")
def test_pages_show_one_state_of_a_busy_folder(bench):
    company = Company(bench)
    ann, drive = company.staff[0], company.drive
    ids = {name: ann.file(name, drive) for name in "bCdEfg"}
    for limit in (0, 501, "x"):
        ann.cannot(400, f"GET /items/{drive}/children?limit={limit}")
    first, cursor = page(ann, drive, 2)
    ann.patch(ids["b"], name="z")
    ann.patch(ids["g"], name="a")
    ann.patch(ids["E"], parent=ann.folder("Elsewhere"))
    ann.do(f"DELETE /items/{ids['d']}")
    ann.file("e", drive)
    company.restart()
    second, onward = page(ann, drive, 2, cursor)
    assert (first, second, page(ann, drive, 2, onward)) == ("bC", "dE", ("fg", None))
    assert page(ann, drive, 500, cursor) == ("dEfg", None)


@pytest.mark.case("R5.6", "R5.5", capability="authority")
def test_a_cursor_keeps_no_access_and_gains_none(bench):
    company = Company(bench)
    (ann, bob, *_), drive = company.staff, company.drive
    ids = {name: ann.file(name, drive) for name in "abcdef"}
    ann.share(drive, bob, "viewer")
    ann.patch(ids["c"], sealed=True)
    _, cursor = page(bob, drive, 1)
    ann.patch(ids["b"], sealed=True)
    ann.patch(ids["c"], sealed=False)
    ann.patch(ids["d"], parent=ann.folder("Private"))
    assert page(bob, drive, 2, cursor) == ("ef", None)
    ann.unshare(drive, bob)
    bob.cannot(404, f"GET /items/{drive}/children?limit=2&cursor={cursor}")


@pytest.mark.case("R5.7", capability="authority")
def test_a_cursor_belongs_to_one_user_and_one_folder(bench):
    company = Company(bench)
    (ann, bob, *_), drive = company.staff, company.drive
    folder, _ = ann.folder("a", drive), ann.file("b", drive)
    ann.share(drive, bob, "manager")
    _, cursor = page(ann, drive, 1)
    bob.cannot(400, f"GET /items/{drive}/children?limit=1&cursor={cursor}")
    ann.cannot(400, f"GET /items/{folder}/children?limit=1&cursor={cursor}")
