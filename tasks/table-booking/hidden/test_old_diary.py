from functools import partial

import pytest
from rush import crashes
from support import FRIDAY, HEADING, App, declined, expect, open_venue, when

from testkit import race


def outcomes(results):
    return {ref: r["reason"] if r["outcome"] == "rejected" else r["outcome"] for ref, r in results.items()}


def diary(*rows):
    """Each row is "REF TIME COVERS [STATUS]", on Friday."""
    cells = (f"{row} ok".split() for row in rows)
    return HEADING + "".join(f"{c[0]},11/1/2030,{c[1]},{c[2]},Guest {c[0]},{c[3]}\n" for c in cells)


@pytest.mark.case("R6.1", "R6.3", "R6.4")
def test_an_export_as_the_site_really_writes_it(bench):
    app = open_venue(bench.serve(), tables="a:1-4 b:1-4")
    declined(app.call("POST", "diary", "Ref,Date,Time,Name,Status\n"), "invalid")
    results = app.upload(
        "\ufeffSTATUS;Notes;name; Covers ;time;Date;Ref\r\n"
        'Confirmed;"cake,\r\nwith ""40"" on it";"Núñez; Ana"; 4 ;19:00;11/01/2030; k1 \r\n'
        ";;;;;;\r\n\r\n;;Total;6\r\n"
        "ok;;Bo;2;18:00;11/01/2030;K2\r\n;;Bo, again;3;21:00;11/01/2030;k2\r\n"
        "CXL;;;;;;K3\r\nmaybe;;Di;2;19:00;11/01/2030;K4\r\nok;;Ed;2+1;19:00;11/01/2030;K5\r\n"
        "ok;;Flo;2;19:00;31/02/2030;K6\r\nok;;Gus;2;19:10;11/01/2030;K7\r\nok;;Hal;2;12:00;11/01/2030;K8\r\n"
    )
    unread = dict.fromkeys(["K4", "K5", "K6", "K7"], "invalid")
    assert outcomes(results) == {"K1": "booked", "K2": "booked", "K3": "unchanged", "K8": "closed", **unread}
    assert [(b["id"], b["guest"], b["party"]) for b in app.sheet()] == [
        (results["K1"]["booking"], "Núñez; Ana", 4),
        (results["K2"]["booking"], "Bo, again", 3),
    ]


@pytest.mark.case("R6.2", "R6.4", capability="time")
def test_times_in_every_spelling_and_after_midnight(bench):
    app = open_venue(bench.serve(), opens="06:00", closes="05:00", stays=[{"up_to": 2, "minutes": 15}])
    spellings = ["6am", "12pm", "12.30 PM", "7:15pm", "19.45", "12am", "12:30am", "01:00"]
    rows = "".join(f"T{n},1/2/2030,{time},2,Ada,\n" for n, time in enumerate(spellings))
    results = app.upload(HEADING + rows + "GAP,30/3/2030,1:30am,2,Ada,\n")
    assert outcomes(results)["GAP"] == "no_such_time"
    expected = [
        "01T06:00",
        "01T12:00",
        "01T12:30",
        "01T19:15",
        "01T19:45",
        "02T00:00",
        "02T00:30",
        "02T01:00",
    ]
    assert [found["start"][8:] for found in app.sheet("2030-02-01")] == expected


@pytest.mark.case("R6.5", "R6.6", "R6.7", capability="idempotency")
def test_yesterdays_rows_do_not_undo_what_guests_did_with_us(bench):
    app = open_venue(bench.serve(), tables="a:1-2 b:1-2 c:1-2")
    first = app.upload(diary("A 19:00 2", "B 19:00 2", "C 18:00 2"))
    moved, gone = (app.look({"id": first[ref]["booking"]}) for ref in "AB")
    expect(app.change(moved, start=when("21:00")), 200)
    expect(app.cancel(gone), 200)
    bench.clock.set(f"{FRIDAY}T18:30:00Z")
    again = app.upload(diary("A 7pm 2", "B 19.00 2 Confirmed", "C 18:00 2"))
    assert {ref: (r["outcome"], r["booking"]) for ref, r in again.items()} == {
        ref: ("unchanged", r["booking"]) for ref, r in first.items()
    }
    assert [found["start"] for found in app.sheet()] == [when("18:00"), when("21:00")]
    refused = app.upload(diary("B 20:00 2", "C 18:00 2 cxl"))
    assert (refused["B"]["reason"], refused["C"]["reason"]) == ("cancelled", "started")
    app.look(gone, start=when("19:00"))


@pytest.mark.case("R6.6", "R6.4", capability="idempotency")
def test_a_rejected_change_is_tried_again_next_time(bench):
    app = open_venue(bench.serve())
    booking = {"id": app.upload(diary("A 18:00 2"))["A"]["booking"]}
    rival, renamed = app.book("21:00"), diary("A 21:00 1").replace("Guest A", "Ada King")
    assert outcomes(app.upload(renamed)) == {"A": "full"}
    app.look(booking, start=when("18:00"), guest="Guest A", version=1)
    app.cancel(rival)
    assert [outcomes(app.upload(renamed))["A"] for _ in range(2)] == ["changed", "unchanged"]
    app.look(booking, start=when("21:00"), guest="Ada King", party=1, version=2)


@pytest.mark.case("R6.7", "R6.8")
def test_cancellations_come_first_and_the_queue_last(bench):
    app = open_venue(bench.serve())
    old = {"id": app.upload(diary("OLD 19:00 2"))["OLD"]["booking"]}
    bench.clock.set(f"{FRIDAY}T12:00:00Z")
    clashing, fitting = app.queue("18:30"), app.queue("20:00")
    upload = diary("X 18:00 2", "NEW 18:00 2", "OLD 19:00 2 Canceled", "X 18:00 2")
    assert outcomes(app.upload(upload)) == {"OLD": "cancelled", "NEW": "booked", "X": "full"}
    app.look(old, status="cancelled", late=False)
    app.poll(clashing, "waiting")
    app.poll(fitting, "offered")
    assert outcomes(app.upload(upload))["OLD"] == "unchanged"


@pytest.mark.case("R6.9", capability="contention")
def test_managers_uploading_together_book_each_ref_once(bench):
    apps = [open_venue(bench.serve(), tables="a:1-2 b:1-2 c:1-2 d:1-2"), App(bench.serve())]
    answers = race(*(partial(app.upload, diary("A 18:00 2", "B 18:00 2", "C 21:00 2")) for app in apps * 3))
    assert sum(result["outcome"] == "booked" for results in answers for result in results.values()) == 3
    assert len(apps[0].sheet()) == 3


@pytest.mark.case("R6.9", capability="idempotency")
def test_a_killed_upload_can_be_sent_again(bench):
    upload = diary("A 18:00 2", "B 21:00 2")
    for app, crash in crashes(bench, tables="a:1-2 b:1-2"):
        crash(lambda copy: copy.upload(upload))
        assert set(outcomes(app.upload(upload)).values()) <= {"booked", "unchanged"}
        assert [found["guest"] for found in app.sheet()] == ["Guest A", "Guest B"]
