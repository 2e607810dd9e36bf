from functools import partial

import pytest
from support import Company, Person

from testkit import race


@pytest.mark.case("R1.1", "R1.2", "R1.4", capability="authority")
def test_the_admin_runs_people_and_users_run_files(bench):
    company = Company(bench)
    ann, admin = company.staff[0], company.admin
    for stranger in (company.outsider, Person(company, "stranger", "ann")):
        stranger.cannot(401, "GET /items/nothing")
    ann.cannot(403, "POST /users", {"name": "NOT A NAME"})
    for name, status in (("ann", 409), ("Ann", 400), ("a\n", 400), (7, 400)):
        admin.cannot(status, "POST /users", {"name": name})
    for request in (f"GET /items/{company.drive}", "GET /items/nothing", "GET /me"):
        admin.cannot(403, request)
    namesake = company.hire("admin")
    assert namesake.do("GET /me")["name"] == "admin"
    namesake.cannot(403, "POST /users", {"name": "eve"})


@pytest.mark.case("R1.3", "R1.13", capability="authority")
def test_a_rotated_token_stays_dead_and_none_is_on_disk(bench):
    company = Company(bench)
    ann, bob, *_ = company.staff
    bob.cannot(403, "POST /users/ann/token")
    second = Person(company, "ann", ann.do("POST /users/ann/token")["token"])
    third = Person(company, "ann", company.admin.do("POST /users/ann/token")["token"])
    company.restart()
    for dead in (ann, second):
        dead.cannot(401, "GET /me")
    assert third.role(company.drive) == "manager"
    assert not any(company.has_on_disk(person.token) for person in (third, bob, company.admin))


@pytest.mark.case("R1.5", "R1.6", "R1.7", "R1.10", "R1.11")
def test_names_kinds_and_listings(bench):
    company = Company(bench)
    ann, drive = company.staff[0], company.drive
    file = ann.do("POST /items", {"name": "Straße", "kind": "file", "parent": drive}, 201)
    assert (file["content"], file["parent"], file["kind"], file["role"]) == ("", drive, "file", "manager")
    good = {"name": "x", "kind": "file", "parent": drive}
    for flaw in ({"name": "a/b"}, {"name": ""}, {"kind": "link"}, {"parent": None}, {"parent": file["id"]}):
        ann.cannot(400, "POST /items", good | flaw)
    ann.cannot(409, "POST /items", good | {"name": "STRASSE"})
    ann.cannot(400, f"PUT /items/{drive}/content", {"content": "x"})
    ann.cannot(400, f"GET /items/{file['id']}/children")
    for name, parent in (("Projects", None), ("b", drive), ("C", drive), ("A", drive)):
        ann.folder(name, parent)
    assert ann.names(drive) == ["A", "b", "C", "Straße"]


@pytest.mark.case("R1.1", "R1.7", "R1.10", capability="authority")
def test_what_you_cannot_see_is_not_there(bench):
    company = Company(bench)
    ann, bob, cy, di = company.staff
    file = ann.file("salaries", company.drive, "secret")
    ann.share(company.drive, bob, "viewer")
    ann.share(file, di, "editor")
    for person, status in ((cy, 404), (bob, 403)):
        person.cannot(status, f"PUT /items/{file}/content", {"content": 5})
        person.cannot(status, f"PUT /items/{file}/grants/user:nobody", {"role": "manager"})
        person.cannot(status, "POST /items", {"name": "salaries", "kind": "file", "parent": company.drive})
        person.cannot(status, f"DELETE /items/{file}")
    di.cannot(404, f"GET /items/{company.drive}/children")
    di.cannot(403, f"PUT /items/{file}/grants/user:di", {"role": "manager"})
    assert di.do(f"PUT /items/{file}/content", {"content": "new"})["content"] == "new"


@pytest.mark.case("R1.8", "R1.9", capability="authority")
def test_the_strongest_grant_wins_and_each_giver_has_their_own(bench):
    company = Company(bench)
    (ann, bob, cy, _), drive = company.staff, company.drive
    ann.share(drive, bob, "manager")
    ann.share(drive, cy, "editor")
    made = cy.file("mine", drive)
    bob.share(drive, cy, "viewer")
    bob.share(made, cy, "viewer")
    assert cy.role(made) == "editor"
    ann.share(drive, cy, "viewer")
    assert cy.role(made) == "viewer"
    for person in (cy, cy, ann):
        bob.unshare(drive, person)
    assert (cy.role(drive), cy.role(made), ann.role(made)) == (None, "viewer", "manager")
    ann.cannot(400, f"PUT /items/{drive}/grants/user:nobody", {"role": "viewer"})
    ann.cannot(400, f"PUT /items/{drive}/grants/user:cy", {"role": "owner"})


@pytest.mark.case("R1.12", "F1")
def test_deleting_takes_everything_underneath(bench):
    company = Company(bench)
    (ann, bob, cy, di), drive = company.staff, company.drive
    full, empty = ann.folder("full", drive), ann.folder("empty", drive)
    deep = ann.file("deep", ann.folder("inner", full))
    ann.share(drive, bob, "editor")
    ann.share(drive, cy, "manager")
    ann.share(deep, di, "viewer")
    bob.cannot(403, f"DELETE /items/{full}")
    cy.cannot(403, f"DELETE /items/{drive}")
    bob.do(f"DELETE /items/{empty}")
    cy.do(f"DELETE /items/{full}")
    assert ann.folder("full", drive) not in (full, empty, deep)
    assert (di.role(deep), ann.role(deep), ann.names(drive)) == (None, None, ["full"])
    ann.do(f"DELETE /items/{drive}")


@pytest.mark.case("R1.13", "R1.6")
def test_one_of_many_parallel_uploads_gets_the_name(bench):
    company = Company(bench)
    ann, item = company.staff[0], {"name": "notes", "kind": "file", "parent": company.drive}
    assert (
        sorted(answer.status for answer in race(*[partial(ann.send, "POST /items", item)] * 10))
        == [201] + [409] * 9
    )
    company.restart()
    assert ann.names(company.drive) == ["notes"]
