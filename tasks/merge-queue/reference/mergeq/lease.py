"""Runs a tick under the lease, which is checked in the same transaction as each of its steps."""

from mergeq.conductor import Conductor
from mergeq.peers import Fenced, InDoubt
from mergeq.records import Records
from plumbing import Response, now

TERM = 60
LOST = Response(409, {"error": "lease_lost"})


def holder(records: Records) -> int | None:
    lease = records["lease"]
    return int(lease["epoch"]) if now().timestamp() < lease["until"] else None


def extend(records: Records, epoch: int) -> None:
    records["lease"] = {"epoch": epoch, "until": now().timestamp() + TERM}


def release(records: Records, epoch: int) -> bool:
    held = holder(records) == epoch
    if held:
        records["lease"] = {"epoch": epoch, "until": 0}
    return held


def conduct(records: Records, epoch: int) -> Response:
    script, answer = Conductor(records).tick(), None
    while True:
        with records:
            if holder(records) != epoch:
                return LOST
            extend(records, epoch)
            try:
                call = script.send(answer)
            except StopIteration:
                return Response(200, {})
        answer = call.make(epoch)


def run_tick(records: Records) -> Response:
    with records:
        if holder(records) is not None:
            return Response(409, {"error": "busy"})
        epoch = records["lease"]["epoch"] + 1
        extend(records, epoch)
    try:
        response = conduct(records, epoch)
    except InDoubt as doubt:
        response = Response(503, {"error": "peer", "peer": str(doubt)})
    except Fenced:
        response = LOST
    finally:
        with records:
            held_to_the_end = release(records, epoch)
    return response if held_to_the_end else LOST
