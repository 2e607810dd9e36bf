from itertools import count

import pytest
from support import Office, good, ics, refused


def without_ids(office):
    return [[entry[name] for name in ("title", "slot", "start", "end")] for entry in office.agenda()]


@pytest.mark.case("R3.1", "R3.2")
def test_only_real_slots_take_exceptions(bench):
    office = Office.founded(bench)
    id = office.add("03-04T09:00", "FREQ=WEEKLY;COUNT=2")
    for slot in ("03-05T09:00", "03-11T08:00", "03-18T09:00", "02-25T09:00", "03-11"):
        refused(office.edit("PUT", id, {}, slot), 404, "not_found")
    refused(office.edit("DELETE", office.add("05-01T09:00"), None, "05-01T09:00"), 404, "not_found")
    for body in ({"days": 1}, {"start": "2030-03-12"}, {"zone": "UTC"}, {"minutes": 0}):
        refused(office.edit("PUT", id, body, "03-11T09:00"), 400, "invalid")
    assert good(office.edit("PUT", id, {"minutes": 5}, "03-11T09:00"))["version"] == 2
    refused(office.edit("DELETE", id, None, "03-04T09:00", version=1), 412, "stale")


@pytest.mark.case("R3.2", "R3.3", capability="time")
def test_a_moved_occurrence_is_found_only_where_it_now_is(bench):
    office = Office.founded(bench)
    id = office.add("03-04T09:00", "FREQ=WEEKLY;COUNT=3")
    good(office.edit("PUT", id, {"start": "2030-08-01T09:00"}, "03-04T09:00"))
    good(office.edit("PUT", id, {"start": "2030-01-15T09:00"}, "03-18T09:00"))
    assert office.starts("2030-03-01T00:00", "2030-04-01T00:00") == ["03-11T08:00"]
    assert office.starts("2030-01-15T00:00", "2030-01-16T00:00") == ["01-15T08:00"]
    [late] = office.agenda("2030-08-01T00:00", "2030-08-02T00:00")
    assert (late["slot"], late["start"]) == ("2030-03-04T09:00", "2030-08-01T07:00:00Z")


@pytest.mark.case("R3.4", "R3.5", "R3.6")
def test_exceptions_inherit_replace_and_cancel(bench):
    office = Office.founded(bench)
    id = office.add("03-04", "FREQ=WEEKLY;COUNT=3", days=1)
    good(office.edit("PUT", id, {"start": "2030-03-05"}, "03-04"))
    good(office.edit("PUT", id, {"title": "Special"}, "03-04"))
    good(office.edit("DELETE", id, None, "03-11"))
    good(office.edit("PATCH", id, {"title": "Duty", "days": 2}))
    assert office.spans() == [("03-03T23:00", "03-05T23:00"), ("03-17T23:00", "03-19T23:00")]
    good(office.edit("PUT", id, {}, "03-11"))
    assert [entry["title"] for entry in office.agenda()] == ["Special", "Duty", "Duty"]


@pytest.mark.case("R3.7", "F3")
def test_exceptions_stay_with_their_date_or_go_for_good(bench):
    office = Office.founded(bench)
    id = office.add("03-04T09:00", "FREQ=DAILY;COUNT=4")
    good(office.edit("DELETE", id, None, "03-05T09:00"))
    good(office.edit("PUT", id, {"minutes": 5}, "03-06T09:00"))
    good(office.edit("PUT", id, {"start": "2030-03-20T09:00"}, "03-07T09:00"))
    good(office.edit("PATCH", id, {"start": "2030-03-04T11:00", "repeat": "FREQ=DAILY;COUNT=3"}))
    assert office.spans() == [("03-04T10:00", "03-04T11:00"), ("03-06T10:00", "03-06T10:05")]
    good(office.edit("PATCH", id, {"repeat": "FREQ=DAILY;COUNT=4"}))
    assert office.starts() == ["03-04T10:00", "03-06T10:00", "03-07T10:00"]


@pytest.mark.case("R3.8")
def test_a_plain_split_leaves_the_agenda_as_it_was(bench):
    office = Office.founded(bench)
    for start, rule, slot in (
        ("03-04T00:30", "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,TH;COUNT=10", "03-21T00:30"),
        ("03-29T23:30", "FREQ=MONTHLY;BYDAY=-1FR", "05-31T23:30"),
        ("10-25T09:00", "FREQ=DAILY;UNTIL=20301030T080000Z", "10-28T09:00"),
    ):
        id = office.add(start, rule, title=start)
        before = without_ids(office)
        refused(office.edit("POST", id, {}, start), 409, "first_slot")
        rest = good(office.edit("POST", id, {}, slot), 201)
        assert (rest["start"], rest["version"], office.event(id)["version"]) == (f"2030-{slot}", 1, 2)
        assert without_ids(office) == before


@pytest.mark.case("R3.5", "R3.9", "R3.10")
def test_a_split_deals_out_exceptions_by_slot(bench):
    office = Office.founded(bench)
    id = office.add("03-04T09:00", "FREQ=DAILY;COUNT=5")
    good(office.edit("DELETE", id, None, "03-04T09:00"))
    good(office.edit("PUT", id, {"start": "2030-03-20T09:00"}, "03-05T09:00"))
    good(office.edit("PUT", id, {"start": "2030-03-01T09:00"}, "03-07T09:00"))
    refused(office.edit("POST", id, {"minutes": 0}, "03-06T09:00"), 400, "invalid")
    rest = good(office.edit("POST", id, {"title": "New"}, "03-06T09:00", version=4), 201)["id"]
    listed = [(entry["start"][8:10], entry["event"], entry["title"]) for entry in office.agenda()]
    assert listed == [("01", rest, "New"), ("06", rest, "New"), ("08", rest, "New"), ("20", id, "Meeting")]


@pytest.mark.case("R3.10", "R5.1")
def test_a_killed_split_or_import_is_whole_or_absent(bench):
    office, wire = Office.founded(bench), bench.tripwire()
    for point in count(1):
        name = f"c{point}"
        good(office.send("PUT", f"/calendars/{name}", {"zone": "UTC"}), 201)
        id = office.add("03-04T09:00", "FREQ=DAILY;COUNT=4", calendar=name)
        doomed = Office(bench, tripwire=wire)
        doomed.event(id)
        wire.kill_at(point, "after")
        try:
            good(doomed.edit("POST", id, {"title": "New"}, "03-06T09:00", version=1), 201)
            doomed.imported(ics("UID:a|DTSTART:20300501", "UID:b|DTSTART:20300502"), name)
        except OSError:
            assert wire.tripped
        doomed.server.kill()
        wire.disarm()
        titles = "".join(entry["title"][0] for entry in office.agenda(of=f"calendars/{name}"))
        assert titles in ("MMMM", "MMNN", "MMNN((")
        if not wire.tripped:
            break
