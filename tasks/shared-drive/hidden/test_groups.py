import pytest
from support import Company


@pytest.mark.case("R2.1", "R2.3")
def test_only_the_admin_keeps_groups_and_members_must_exist(bench):
    company = Company(bench)
    (ann, bob, *_), admin = company.staff, company.admin
    company.group("ann", bob, "ann", bob)
    for members in (["user:zed"], ["group:bob"], ["bob"], "user:bob"):
        admin.cannot(400, "PUT /groups/ann", {"members": members})
    for request in ("PUT /groups/ann", "GET /groups/ann", "DELETE /groups/ann", "POST /users/bob/suspend"):
        ann.cannot(403, request, {"members": []} if request.startswith("PUT") else None)
    group = admin.do("GET /groups/ann")
    assert (group["members"], group["users"]) == (["group:ann", "user:bob"], ["bob"])


@pytest.mark.case("R2.2", "R2.4", capability="graphs")
def test_a_loop_of_groups_shares_its_people_and_lets_them_go(bench):
    company = Company(bench)
    (ann, bob, cy, _), drive = company.staff, company.drive
    company.group("a", bob)
    company.group("b", "a")
    company.group("c", "b", cy)
    company.group("a", "c", bob)
    ann.share(drive, "b", "viewer")
    assert [company.admin.do(f"GET /groups/{name}")["users"] for name in "abc"] == [["bob", "cy"]] * 3
    assert bob.role(drive) == "viewer"
    company.group("a", "c")
    assert (bob.role(drive), cy.role(drive)) == (None, "viewer")


@pytest.mark.case("R2.2", "R2.6", capability="graphs")
def test_a_trillion_routes_to_one_person(bench):
    company = Company(bench)
    ann, bob, cy, _ = company.staff
    below = [bob]
    for layer in range(40):
        for side in "lr":
            company.group(f"{side}{layer}", *below)
        below = [f"l{layer}", f"r{layer}"]
    ann.share(company.drive, "r39", "editor")
    assert (bob.role(company.drive), cy.role(company.drive)) == ("editor", None)
    assert len(company.admin.do("GET /users/bob/groups/r39")["path"]) == 40


@pytest.mark.case("R2.5", capability="authority")
def test_a_new_group_inherits_nothing_from_its_namesake(bench):
    company = Company(bench)
    (ann, bob, cy, _), drive = company.staff, company.drive
    company.group("temps", bob)
    company.group("all", "temps")
    ann.share(drive, "temps", "editor")
    ann.share(drive, "all", "viewer")
    company.admin.do("DELETE /groups/temps")
    company.admin.cannot(404, "GET /groups/temps")
    company.group("temps", cy)
    assert ann.people(drive) == {"ann": "manager"}
    assert company.admin.do("GET /groups/all")["members"] == []


@pytest.mark.case("R2.6", "F2", capability="graphs")
def test_the_reason_is_the_shortest_path_and_then_the_first(bench):
    company = Company(bench)
    bob = company.staff[1]
    for name, member in (
        ("n", bob),
        ("m", bob),
        ("a", bob),
        ("x", "n"),
        ("z", "m"),
        ("y", "m"),
        ("b", "a"),
        ("c", "b"),
    ):
        company.group(name, member)
    company.group("top", "c", "x", "z", "y", "top")
    assert company.admin.do("GET /users/bob/groups/top")["path"] == ["m", "y", "top"]
    assert company.admin.do("GET /users/bob/groups/n")["path"] == ["n"]
    company.admin.cannot(404, "GET /users/cy/groups/top")


@pytest.mark.case("R2.7", "R2.8", capability="authority")
def test_suspension_shuts_every_door_until_it_is_lifted(bench):
    company = Company(bench)
    (ann, bob, *_), admin, drive = company.staff, company.admin, company.drive
    company.group("team", bob)
    ann.share(drive, "team", "editor")
    bob.cannot(403, f"GET /items/{drive}/people")
    for _ in range(2):
        admin.do("POST /users/bob/suspend")
    bob.token = admin.do("POST /users/bob/token")["token"]
    bob.cannot(401, f"GET /items/{drive}")
    assert (admin.people(drive), admin.do("GET /groups/team")["users"]) == ({"ann": "manager"}, ["bob"])
    admin.do("POST /users/bob/restore")
    assert bob.role(drive) == "editor"
