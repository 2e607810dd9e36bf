from functools import partial

import pytest
from support import Company

from testkit import race


@pytest.mark.case("R3.1", "R3.3", "R3.5", capability="graphs")
def test_a_demotion_runs_down_the_line_and_can_be_undone(bench):
    company = Company(bench)
    (ann, bob, cy, di), drive = company.staff, company.drive
    folder = ann.folder("f", drive)
    file = ann.file("doc", folder)
    company.group("leads", bob)
    ann.share(drive, "leads", "manager")
    ann.share(drive, bob, "editor")
    bob.share(folder, cy, "manager")
    cy.share(file, di, "viewer")
    company.group("leads")
    assert ann.people(file) == {"ann": "manager", "bob": "editor"}
    [grant] = ann.do(f"GET /items/{file}/grants")["grants"]
    assert [grant[field] for field in ("to", "role", "by", "active")] == ["user:di", "viewer", "cy", False]
    bob.cannot(403, f"GET /items/{file}/grants")
    ann.share(folder, bob, "manager")
    assert di.role(file) == "viewer"


@pytest.mark.case("R3.2", capability="graphs")
def test_friends_cannot_hold_each_other_up(bench):
    company = Company(bench)
    (ann, bob, cy, di), drive = company.staff, company.drive
    folder = ann.folder("f", drive)
    company.group("mates", bob, di)
    ann.share(drive, bob, "manager")
    bob.share(folder, cy, "manager")
    for to in (bob, cy, "mates"):
        cy.share(folder, to, "manager")
    ann.unshare(drive, bob)
    assert ann.people(folder) == {"ann": "manager"}


@pytest.mark.case("R3.2", "R3.3", capability="graphs")
def test_a_later_route_revives_earlier_grants(bench):
    company = Company(bench)
    (ann, bob, cy, di), drive = company.staff, company.drive
    zed = company.hire("zed")
    ann.share(drive, di, "manager")
    di.share(drive, cy, "manager")
    cy.share(drive, bob, "editor")
    ann.unshare(drive, di)
    ann.share(drive, zed, "manager")
    assert bob.role(drive) is None
    zed.share(drive, di, "manager")
    assert bob.role(drive) == "editor"


@pytest.mark.case("R3.1", capability="authority")
def test_managing_a_subfolder_keeps_no_grant_above_it_alive(bench):
    company = Company(bench)
    (ann, bob, cy, _), drive = company.staff, company.drive
    folder = ann.folder("f", drive)
    for item in (drive, folder):
        ann.share(item, bob, "manager")
    bob.share(drive, cy, "editor")
    ann.unshare(drive, bob)
    assert (bob.role(folder), cy.role(folder)) == ("manager", None)


@pytest.mark.case("R3.4", "F3", capability="authority")
def test_a_suspended_giver_stops_counting_unless_they_own_the_drive(bench):
    company = Company(bench)
    (ann, bob, cy, _), admin, drive = company.staff, company.admin, company.drive
    ann.share(drive, bob, "manager")
    bob.share(drive, cy, "viewer")
    admin.do("POST /users/ann/suspend")
    assert admin.people(drive) == {"bob": "manager", "cy": "viewer"}
    admin.do("POST /users/bob/suspend")
    assert admin.people(drive) == {}


@pytest.mark.case("R3.6", "R3.7")
def test_a_refused_change_changes_nothing(bench):
    company = Company(bench)
    (ann, bob, *_), drive = company.staff, company.drive
    folder, other = ann.folder("f", drive), ann.folder("g", drive)
    file, bobs = ann.file("F", other), bob.folder("Bob's")
    ann.share(drive, bob, "editor")
    bob.patch(folder, name="F")
    bob.patch(folder, 403, name="taken", parent=bobs)
    bob.patch(folder, 403, sealed=True)
    ann.patch(folder, 404, parent=bobs)
    bob.share(bobs, ann, "viewer")
    ann.patch(folder, 403, parent=bobs)
    ann.patch(folder, 409, parent=other, sealed=True)
    for changes in ({}, {"parent": None}, {"parent": file}, {"sealed": "yes"}, {"name": "a/b"}):
        ann.patch(folder, 400, **changes)
    ann.patch(drive, 400, parent=ann.folder("Second"))
    assert bob.names(drive) == ["F", "g"]
    ann.patch(folder, parent=other, name="e")
    assert bob.names(other) == ["e", "F"]


@pytest.mark.case("R3.7", "R1.13", capability="graphs")
def test_folders_never_end_up_inside_themselves(bench):
    company = Company(bench)
    ann = company.staff[0]
    one, two = ann.folder("one", company.drive), ann.folder("two", company.drive)
    ann.patch(one, 409, parent=ann.folder("grandchild", ann.folder("child", one)))
    moves = (partial(ann.send, f"PATCH /items/{a}", {"parent": b}) for a, b in ((one, two), (two, one)))
    assert sorted(answer.status for answer in race(*moves)) == [200, 409]
    assert len(ann.names(company.drive)) == 1


@pytest.mark.case("R3.8", "R3.1", capability="authority")
def test_a_folder_moved_to_another_drive_answers_to_its_new_owner(bench):
    company = Company(bench)
    (ann, bob, cy, di), drive = company.staff, company.drive
    folder, bobs = ann.folder("f", drive), bob.folder("Bob's")
    file = ann.file("doc", folder)
    ann.share(drive, cy, "editor")
    ann.share(file, di, "viewer")
    bob.share(bobs, ann, "editor")
    ann.patch(folder, parent=bobs)
    assert bob.people(file) == {"bob": "manager", "ann": "editor"}
    bob.share(folder, ann, "manager")
    assert di.role(file) == "viewer"


@pytest.mark.case("R3.9", "R1.11", capability="authority")
def test_a_seal_stops_all_but_managers(bench):
    company = Company(bench)
    (ann, bob, cy, di), drive = company.staff, company.drive
    corner = ann.folder("hr", drive)
    file = ann.file("salaries", corner)
    for person, role in ((bob, "manager"), (cy, "editor"), (di, "editor")):
        ann.share(drive, person, role)
    bob.share(corner, di, "viewer")
    bob.patch(corner, sealed=True)
    assert ann.people(file) == {"ann": "manager", "bob": "manager", "di": "viewer"}
    assert (cy.names(drive), di.names(drive)) == ([], ["hr"])
    assert [ann.do(f"GET /items/{item}")["sealed"] for item in (corner, file)] == [True, False]
    bob.patch(corner, sealed=False)
    assert cy.role(file) == "editor"
