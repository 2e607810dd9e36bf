import pytest
from support import Company


def members(company, *groups):
    return [company.admin.do(f"GET /groups/{group}")["members"] for group in groups]


@pytest.mark.case("R6.1", "R6.2", "R6.5")
def test_fifteen_years_of_hand_editing(bench):
    company = Company(bench)
    lines = [
        "\ufeffAll: @UK,,@Leeds\t@empty # @ignored \\",
        "uk : CORP\\Ann, Bob@corp.example\\  # see below",
        "zed   OLD\\ZED",
        "",
        "  # retired: di",
        "empty:",
        "UK:\tcy, ann \\",
    ]
    company.staff[0].cannot(403, "PUT /directory", "a: ann")
    answer = company.admin.do("PUT /directory", "\r\n".join(lines))
    assert (answer["skipped"], answer["deleted"]) == (["group:leeds", "user:zed"], [])
    expected = [["group:empty", "group:uk"], ["user:ann", "user:bob", "user:cy"], []]
    assert members(company, "all", "uk", "empty") == expected


@pytest.mark.case("R6.3", "R2.2", "R2.6", capability="graphs")
def test_a_ring_of_groups_thousands_long(bench):
    company = Company(bench)
    ann, bob, cy, _ = company.staff
    company.group("by-hand", bob)
    ring = "".join(f"g{n}: @g{(n + 1) % 2000}\n" for n in range(2000))
    company.admin.do("PUT /directory", ring + "g1999: @by-hand\n")
    ann.share(company.drive, "g0", "viewer")
    assert (bob.role(company.drive), cy.role(company.drive)) == ("viewer", None)
    assert len(company.admin.do("GET /users/bob/groups/g0")["path"]) == 2001


@pytest.mark.case("R6.3", "R6.4", "R6.5", "R6.7", capability="authority")
def test_a_group_that_leaves_the_file_takes_its_rights_along(bench):
    company = Company(bench)
    (ann, *_, di), admin, drive = company.staff, company.admin, company.drive
    admin.do("PUT /directory", "stays: bob\ngoes: cy\nreborn: cy\n")
    admin.do("DELETE /groups/reborn")
    company.group("reborn", di, "goes")
    for group in ("stays", "goes"):
        ann.share(drive, group, "viewer")
    bench.clock.advance(days=1)
    answer = admin.do("PUT /directory", "stays: di, @goes\n")
    assert (answer["skipped"], answer["deleted"]) == (["group:goes"], ["goes"])
    admin.do("PUT /directory", "stays: di\ngoes: cy\n")
    assert (ann.people(drive), members(company, "reborn")) == (
        {"ann": "manager", "di": "viewer"},
        [["user:di"]],
    )
    assert set(ann.people(drive, "2030-01-08T08:59:59Z")) == {"ann", "bob", "cy"}


@pytest.mark.case("R6.6")
def test_one_bad_entry_stops_the_whole_file(bench):
    company = Company(bench)
    company.admin.do("PUT /directory", "a: ann\nb: bob\n")
    for text, line in (("a: cy \\\n di\n\nsales \\\nteam: bob\n:\n", 4), ("# x\na: cy\nbob # b: c\n", 3)):
        answer = company.admin.send("PUT /directory", text)
        assert (answer.status, answer.json()["line"]) == (400, line)
    assert members(company, "a", "b") == [["user:ann"], ["user:bob"]]


@pytest.mark.case("R6.7")
def test_a_killed_import_is_all_or_nothing(bench):
    wire = bench.tripwire()
    company = Company(bench, tripwire=wire)
    for point in range(1, 30):
        company.admin.do("PUT /directory", "a: ann\nb: ann\nc: ann\n")
        wire.kill_at(point)
        try:
            company.admin.do("PUT /directory", "a: bob\nb: bob\n")
            break
        except OSError:
            company.restart(tripwire=wire)
        survived = company.admin.send("GET /groups/c").status == 200
        assert members(company, "a", "b") == [["user:ann" if survived else "user:bob"]] * 2
