import pytest
from support import Company


def dates(person, item):
    [grant] = person.do(f"GET /items/{item}/grants")["grants"]
    return grant["starts_at"], grant["ends_at"]


def link_ends(bench, zone, *rows):
    company = Company(bench)
    ann = company.staff[0]
    ann.do("PUT /me/zone", {"zone": zone})
    for made, life, end in rows:
        bench.clock.set(made)
        assert ann.link(company.drive, life)["ends_at"] == end, (made, life)


@pytest.mark.case("R4.1", "R4.2", capability="time")
def test_the_days_are_those_of_the_giver_when_they_gave(bench):
    company = Company(bench)
    (ann, bob, *_), drive = company.staff, company.drive
    assert ann.do("GET /me")["zone"] == "UTC"
    for zone in ("Tokyo", "Asia", 9):
        ann.cannot(400, "PUT /me/zone", {"zone": zone})
    ann.do("PUT /me/zone", {"zone": "Asia/Tokyo"})
    bob.do("PUT /me/zone", {"zone": "America/Lima"})
    ann.share(drive, bob, "viewer", since="2030-01-09", until="2030-01-09")
    ann.do("PUT /me/zone", {"zone": "America/Lima"})
    for moment, role in (
        ("08T14:59:59", None),
        ("08T15:00:00", "viewer"),
        ("09T14:59:59", "viewer"),
        ("09T15:00:00", None),
    ):
        bench.clock.set(f"2030-01-{moment}Z")
        assert bob.role(drive) == role


@pytest.mark.case("R4.2", "R4.4", capability="time")
def test_days_whose_midnight_is_skipped_or_repeated(bench):
    company = Company(bench)
    (ann, bob, *_), drive = company.staff, company.drive
    ann.do("PUT /me/zone", {"zone": "America/Havana"})
    ann.share(drive, bob, "viewer", since="2030-03-10", until="2030-03-10")
    assert dates(ann, drive) == ("2030-03-10T05:00:00Z", "2030-03-11T04:00:00Z")
    ann.share(drive, bob, "viewer", since="2030-11-03", until="2030-11-03")
    assert dates(ann, drive) == ("2030-11-03T04:00:00Z", "2030-11-04T05:00:00Z")


@pytest.mark.case("R4.3", capability="time")
def test_whether_a_date_is_over_depends_on_who_is_asking(bench):
    company = Company(bench)
    (ann, bob, *_), drive = company.staff, company.drive
    for flaw in (
        {"until": "2030-01-06"},
        {"from": "2030-02-02", "until": "2030-02-01"},
        {"from": "2030-02-30"},
    ):
        ann.cannot(400, f"PUT /items/{drive}/grants/user:bob", {"role": "viewer", **flaw})
    ann.do("PUT /me/zone", {"zone": "Pacific/Honolulu"})
    ann.share(drive, bob, "viewer", until="2030-01-06")
    assert dates(ann, drive) == (None, "2030-01-07T10:00:00Z")
    ann.share(drive, bob, "viewer")
    assert dates(ann, drive) == (None, None)


@pytest.mark.case("R4.4", "R4.8", "R3.2", capability="time")
def test_a_temporary_manager_can_give_nothing_that_outlasts_them(bench):
    company = Company(bench)
    (ann, bob, cy, _), drive = company.staff, company.drive
    ann.share(drive, bob, "manager", until="2030-01-08")
    for person in (bob, cy):
        bob.share(drive, person, "manager")
    secret = cy.link(drive)["secret"]
    bench.clock.set("2030-01-09T00:00:00Z")
    assert [grant["active"] for grant in ann.do(f"GET /items/{drive}/grants")["grants"]] == [False] * 3
    company.outsider.cannot(410, f"GET /links/{secret}")
    ann.share(drive, bob, "manager")
    company.outsider.do(f"GET /links/{secret}")


@pytest.mark.case("R4.6", capability="time")
def test_days_follow_the_clock_and_hours_do_not(bench):
    link_ends(
        bench,
        "Europe/Berlin",
        ("2030-03-30T02:30+01:00", "P1D", "2030-03-31T01:30:00Z"),
        ("2030-03-30T12:00+01:00", "P1D", "2030-03-31T10:00:00Z"),
        ("2030-03-30T12:00+01:00", "PT24H", "2030-03-31T11:00:00Z"),
        ("2030-10-20T02:30:15+02:00", "P7D", "2030-10-27T00:30:15Z"),
    )


@pytest.mark.case("R4.6", capability="time")
def test_months_are_on_the_makers_calendar(bench):
    link_ends(
        bench,
        "Australia/Sydney",
        ("2030-01-31T08:00+11:00", "P1M", "2030-02-27T21:00:00Z"),
        ("2030-03-01T08:00+11:00", "P2M", "2030-04-30T22:00:00Z"),
        ("2031-12-31T08:00+11:00", "P2M", "2032-02-28T21:00:00Z"),
    )


@pytest.mark.case("R4.5", "F4")
def test_no_link_lives_longer_than_three_months(bench):
    company = Company(bench)
    (ann, bob, *_), drive = company.staff, company.drive
    assert {ann.link(drive, life)["ends_at"] for life in ("P9999M", "P91D", "PT9999H")} == {
        "2030-04-07T09:00:00Z"
    }
    for life in ("P0D", "PT1M", "P1H", "P10000D", "P1M1D", 7):
        ann.cannot(400, f"POST /items/{drive}/links", {"life": life})
    ann.share(drive, bob, "editor")
    bob.cannot(403, f"POST /items/{drive}/links", {"life": "P1D"})


@pytest.mark.case("R4.7", capability="authority")
def test_a_link_reaches_what_a_viewer_would_and_no_more(bench):
    company = Company(bench)
    ann, client, drive = company.staff[0], company.outsider, company.drive
    folder = ann.folder("client", drive)
    report, private = ann.file("report", folder, "all is well"), ann.folder("private", folder)
    notes = ann.file("notes", private)
    for item in (folder, private):
        ann.patch(item, sealed=True)
    secret = ann.link(folder)["secret"]
    assert [item["name"] for item in client.do(f"GET /links/{secret}")["items"]] == ["report"]
    assert client.do(f"GET /links/{secret}/{report}")["content"] == "all is well"
    ann.patch(report, parent=drive)
    for item in (drive, private, notes, report):
        client.cannot(404, f"GET /links/{secret}/{item}")
    assert not company.has_on_disk(secret)
    client.token = secret
    client.cannot(401, f"GET /items/{folder}")


@pytest.mark.case("R4.8", capability="time")
def test_a_link_ends_on_the_second_or_with_its_item(bench):
    company = Company(bench)
    ann, client = company.staff[0], company.outsider
    folder = ann.folder("f", company.drive)
    timed, orphaned = ann.link(company.drive, "PT1H"), ann.link(ann.file("doc", folder))
    ann.do(f"DELETE /items/{folder}")
    bench.clock.advance(seconds=3599)
    client.do(f"GET /links/{timed['secret']}")
    bench.clock.advance(seconds=1)
    for path in (timed["secret"], f"{timed['secret']}/nothing", orphaned["secret"]):
        client.cannot(410, f"GET /links/{path}")
    client.cannot(404, "GET /links/never-issued")


@pytest.mark.case("R4.9", "R4.8", capability="authority")
def test_rotating_a_link_changes_its_secret_and_nothing_else(bench):
    company = Company(bench)
    (ann, bob, cy, _), client, drive = company.staff, company.outsider, company.drive
    ann.share(drive, bob, "manager")
    link, spare = bob.link(drive, "P2D"), ann.link(drive)
    cy.cannot(404, f"POST /items/{cy.folder('Mine')}/links/{link['id']}/rotate")
    bench.clock.advance(days=1)
    secret = ann.do(f"POST /items/{drive}/links/{link['id']}/rotate")["secret"]
    bob.do(f"DELETE /items/{drive}/links/{spare['id']}")
    ann.cannot(404, f"POST /items/{drive}/links/{spare['id']}/rotate")
    for dead in (link, spare):
        client.cannot(410, f"GET /links/{dead['secret']}")
    ann.unshare(drive, bob)
    client.cannot(410, f"GET /links/{secret}")
    ann.share(drive, bob, "manager")
    client.do(f"GET /links/{secret}")
    bench.clock.advance(days=1)
    client.cannot(410, f"GET /links/{secret}")
