from functools import partial

import pytest
from support import Office, good, ics, refused

from testkit import race

WEEKLY = "DTSTART;TZID=Europe/Berlin:20300318T003000|RRULE:FREQ=WEEKLY;COUNT=5"


def outcomes(events):
    return {
        uid: entry["reason" if entry["result"] == "skipped" else "result"] for uid, entry in events.items()
    }


@pytest.mark.case("R5.2", capability="parsing")
def test_lines_are_unfolded_before_they_are_decoded(bench):
    office = Office.founded(bench)
    file = ics("UID:a|DTSTART:2030|\t0304|SUMMARY:ONE|", "UID:b|DTSTART:20300305|SUMMARY:TWO")
    file = file.replace(b"ONE", b"B\xc3\r\n \xbcro\n  2 \xe2\x80\xa8x").replace(b"TWO\r", b"K\xf6ln")
    office.imported(b"\xef\xbb\xbf" + file)
    assert [entry["title"] for entry in office.agenda()] == ["Büro 2 \u2028x", "Köln"]


@pytest.mark.case("R5.3", capability="parsing")
def test_quoted_parameters_and_escapes(bench):
    office = Office.founded(bench)
    start = 'dtStart;X-NOTE="a:b;TZID=UTC";tzid="Asia/Tokyo";X-B=";TZID=UTC":20300304T090000'
    office.imported(
        ics(rf'uid:a|{start}|Summary;ALTREP="cid:x":1:1\, C:\\new\Nroom\; "b"').replace(b"VEVENT", b"vEvent")
    )
    [entry] = office.agenda()
    assert (entry["title"], entry["start"]) == ('1:1, C:\\new\nroom; "b"', "2030-03-04T00:00:00Z")


@pytest.mark.case("R5.4", capability="parsing")
def test_alarms_and_other_components_lend_nothing(bench):
    office = Office.founded(bench)
    alarm = "BEGIN:VALARM|UID:alarm|SUMMARY:Ring|DURATION:PT5M|END:VALARM"
    other = b"BEGIN:VTODO\nUID:t\nBEGIN:VEVENT\nUID:inner\nDTSTART:20300101\nEND:VEVENT\nEND:VTODO\nEND:VCAL"
    file = ics(f"{alarm}|UID:a|{alarm}|DTSTART:20300304T090000Z|X-MOOD:fine").replace(b"END:VCAL", other)
    assert outcomes(office.imported(file)) == {"a": "created"}
    assert (office.agenda()[0]["title"], office.spans()) == ("(no title)", [("03-04T09:00", "03-04T09:30")])


@pytest.mark.case("R5.5", capability="parsing")
def test_a_broken_file_names_its_line_and_imports_nothing(bench):
    office = Office.founded(bench)
    sound = "UID:a|SUMMARY:fol| ded||DTSTART:20300304"  # lines 3 to 7
    for file, line in (
        (ics(sound, 'UID:b|X;P="a:| b"'), 11),
        (ics(sound, "UID:b|BEGIN:VALARM"), 12),
        (ics(sound, "DTSTART:20300305"), 9),
        (ics(sound) + b"SUMMARY:late\r\n", 10),
        (ics(sound, "UID:b").rpartition(b"END:VEVENT")[0], 9),
        (b"", 1),
    ):
        refused(office.upload(file), 400, "bad_file", line=line)
    assert office.agenda() == []


@pytest.mark.case("R5.6", "R5.7", capability="time")
def test_starts_and_lengths_in_every_form(bench):
    office = Office.founded(bench)
    events = office.imported(
        ics(
            "UID:a|DTSTART;TZID=Eastern Standard Time:20300304T180045"
            "|DTEND;TZID=Europe/Berlin:20300305T080000",
            "UID:b|DTSTART:20300330T120000|DURATION:P1DT2H|SUMMARY:" + "x" * 300,
            "UID:c|DTSTART;VALUE=DATE:20300506|DTEND;VALUE=DATE:20300509",
            "UID:d|DTSTART:20300601|DURATION:P2W",
            "UID:e|DTSTART;TZID=America/New_York:20301103T000000|DTEND:20301103T030000",
        )
    )
    a, b, c, d, e = (office.event(events[uid]["id"]) for uid in "abcde")
    assert (a["zone"], a["start"], a["minutes"]) == ("America/New_York", "2030-03-04T18:00", 480)
    assert (b.get("zone"), b["minutes"], b["title"]) == (None, 1560, "x" * 200)
    assert (c["days"], d["days"], e["minutes"]) == (3, 14, 240)


@pytest.mark.case("R5.8", capability="time")
def test_exdates_match_by_instant_in_any_zone(bench):
    office = Office.founded(bench)
    dates = "EXDATE:20300324T233000Z,20300318T003000Z|EXDATE;TZID=Asia/Tokyo:20300401T073000|EXDATE:20300408"
    office.imported(ics(f"UID:a|{WEEKLY}|{dates}"))
    assert office.starts() == ["03-17T23:30", "04-14T22:30"]


@pytest.mark.case("R5.9", "R5.1")
def test_exceptions_find_their_series_anywhere_in_the_file(bench):
    office = Office.founded(bench)
    events = office.imported(
        ics(
            "UID:a|RECURRENCE-ID:20300331T223000Z|DTSTART:20300402T120000Z",
            f"UID:a|SUMMARY:Usual|{WEEKLY}|DURATION:PT1H|EXDATE:20300408",
            "UID:a|RECURRENCE-ID:20300325T003000|STATUS:CANCELLED",
            "UID:a|RECURRENCE-ID:20300408T003000|DTSTART:20300409T100000",
            "UID:a|RECURRENCE-ID:20300409T003000|DTSTART:20300410T100000",
            "UID:b|RECURRENCE-ID:20300408T003000|DTSTART:20300409T100000",
        )
    )
    assert outcomes(events) == {"a": "created", "b": "orphan"}
    assert office.starts() == ["03-17T23:30", "04-02T12:00", "04-14T22:30"]
    assert (office.agenda()[1]["title"], office.spans()[1][1]) == ("Usual", "04-02T13:00")
    good(office.edit("PUT", events["a"]["id"], {}, "04-01T00:30"))
    assert office.starts()[1] == "03-31T22:30"


@pytest.mark.case("R5.10", "R5.11")
def test_a_uid_that_cannot_be_taken_is_skipped_whole(bench):
    office = Office.founded(bench, "attic")
    events = office.imported(
        ics(
            "UID:z|DTSTART:20300325T003000|LOCATION:attic",
            f"UID:clash|{WEEKLY}|LOCATION:attic",
            f"UID:dodges|{WEEKLY}|LOCATION:attic",
            "UID:dodges|RECURRENCE-ID:20300325|DTSTART:20300325T003000|LOCATION:Cafe",
            "UID:open_ended|DTSTART:20300601T090000|RRULE:FREQ=DAILY|LOCATION:attic",
            "UID:bad_rule|DTSTART:20300601T090000|RRULE:FREQ=HOURLY",
            "UID:i1|DTSTART;TZID=Moon:20300601T090000",
            "UID:i2|DTSTART:20300601T090000|DTEND:20300601T090000",
            f"UID:i3|{WEEKLY}",
            "UID:i3|RECURRENCE-ID:20300325|DTSTART:20300231T090000",
        )
    )
    expected = {"z": "created", "dodges": "created"} | dict.fromkeys(["i1", "i2", "i3"], "invalid")
    assert outcomes(events) == expected | {word: word for word in ("clash", "open_ended", "bad_rule")}
    assert (len(office.agenda()), len(office.agenda(of="rooms/attic"))) == (6, 5)


@pytest.mark.case("R5.12", "R5.11")
def test_only_a_higher_sequence_replaces_an_event(bench):
    office = Office.founded(bench, "attic")
    id = office.imported(ics(f"UID:a|SEQUENCE:9|{WEEKLY}|EXDATE:20300325|LOCATION:attic"))["a"]["id"]
    assert outcomes(office.imported(ics("UID:a|SEQUENCE:9|DTSTART:20300601"))) == {"a": "unchanged"}
    assert outcomes(office.imported(ics("UID:a|SEQUENCE:12|DTSTART:never"))) == {"a": "invalid"}
    assert len(office.agenda()) == 4
    drafts = [
        f"UID:a|SEQUENCE:{n}|SUMMARY:{t}|{WEEKLY}|LOCATION:attic" for n, t in ((10, "x"), (10, "y"), (2, "z"))
    ]
    entry = office.imported(ics(*drafts))["a"]
    assert (entry["result"], entry["id"], office.event(id)["version"]) == ("updated", id, 2)
    assert [entry["title"] for entry in office.agenda()] == ["y"] * 5
    assert outcomes(office.imported(ics("UID:a|DTSTART:20300601"), "york")) == {"a": "created"}


@pytest.mark.case("R5.12", "F5")
def test_changes_made_here_win_over_the_old_system(bench):
    office = Office.founded(bench)
    first, second = (ics(*(f"UID:{uid}|SEQUENCE:{n}|{WEEKLY}" for uid in "abc")) for n in (1, 2))
    events = office.imported(first)
    good(office.edit("DELETE", events["a"]["id"]), 204)
    good(office.edit("DELETE", events["b"]["id"], None, "03-25T00:30"))
    assert set(outcomes(office.imported(first)).values()) == {"unchanged"}
    assert outcomes(office.imported(second)) == {"a": "edited", "b": "edited", "c": "updated"}
    assert len(office.agenda()) == 9


@pytest.mark.case("R5.1", "R5.12", capability="contention")
def test_racing_imports_create_each_event_once(bench):
    copies = [Office.founded(bench), Office(bench)]
    file = ics(*(f"UID:u{n}|{WEEKLY}" for n in range(40)))
    reports = race(*(partial(copy.imported, file) for copy in copies * 2))
    assert (
        sorted(sorted(set(outcomes(report).values())) for report in reports)
        == [["created"]] + [["unchanged"]] * 3
    )
    assert len(copies[0].agenda()) == 200
