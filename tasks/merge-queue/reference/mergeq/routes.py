"""The HTTP interface."""

import re
from datetime import UTC, datetime
from json import JSONDecodeError

from mergeq import botlog, lease
from mergeq.messages import Invalid, counting, event_from, report_from, wording
from mergeq.records import Records
from plumbing import Request, Response, Router, data_dir

records = Records(data_dir() / "queue.sqlite")
router = Router()


def show_change(number: int) -> Response:
    change, trial = records.change(number), records.live_trial()
    on_trial = trial and any(ticket["change"] == number for ticket in trial["tickets"])
    return Response(
        200, {"state": "testing" if on_trial else change.state, "head": change.head, "gap": change.gap}
    )


def show_queue() -> Response:
    trial, epoch = records.live_trial(), lease.holder(records)
    until = datetime.fromtimestamp(records["lease"]["until"], UTC)
    view = {
        "queue": [change.number for change in records.queue()],
        "trial": trial
        and {"ref": trial["ref"], "changes": [ticket["change"] for ticket in trial["tickets"]]},
        "lease": epoch and {"epoch": epoch, "until": until.isoformat()},
    }
    return Response(200, view)


router.route("POST", "/tick")(lambda _: lease.run_tick(records))


@router.route("POST", "/hooks/forge")
def forge_hook(request: Request) -> Response:
    with records:
        outcome = records.hear(event_from(request.json()))
    return Response(409, {"error": outcome}) if outcome == "mismatch" else Response(202, {})


@router.route("POST", "/hooks/ci")
def ci_hook(request: Request) -> Response:
    with records:
        records.note(report_from(request.json()))
    return Response(202, {})


@router.route("GET", "/changes/{digits}")
def get_change(_: Request, digits: str) -> Response:
    with records:
        if re.fullmatch("[0-9]{1,10}", digits) and records.knows(int(digits)):
            return show_change(int(digits))
    return Response(404, {"error": "not_found"})


@router.route("GET", "/queue")
def get_queue(_: Request) -> Response:
    with records:
        return show_queue()


@router.route("GET", "/settings")
def get_settings(_: Request) -> Response:
    with records:
        return Response(200, records["settings"])


@router.route("PUT", "/settings")
def put_settings(request: Request) -> Response:
    match request.json():
        case {"batch": batch, "jobs": [_, *_] as jobs}:
            with records:
                records["settings"] = {"batch": counting(batch, 64), "jobs": [*map(wording, jobs)]}
            return Response(200, {})
    raise Invalid


@router.route("POST", "/lease/break")
def break_lease(request: Request) -> Response:
    match request.json():
        case {"epoch": epoch}:
            with records:
                broken = lease.release(records, counting(epoch, 2**63))
            return Response(200, {}) if broken else Response(409, {"error": "stale"})
    raise Invalid


@router.route("POST", "/import")
def import_log(request: Request) -> Response:
    with records:
        return Response(200, botlog.absorb(records, request.body))


def api(request: Request) -> Response:
    try:
        return router(request)
    except (Invalid, JSONDecodeError, UnicodeError):
        return Response(400, {"error": "invalid"})
