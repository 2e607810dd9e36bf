"""Following the vendor: its slot, its feed and its snapshots."""

import fcntl
import os
from collections.abc import Callable
from functools import partial
from types import NoneType
from typing import Any
from urllib.parse import quote, urlencode

from mirror.events import Stop, is_int
from mirror.replica import SNAPSHOT_ROW, SNAPSHOT_START, Replica
from plumbing import call_http, data_dir, now, peer_address

Body = dict[str, Any]
Form = dict[str, type | tuple[type, ...]]
PAGE: Form = {"events": list, "cursor": str, "more": bool}
SNAPSHOT: Form = {"lsn": int, "schema": int, "alters": list, "rows": list, "next": (str, NoneType)}


class Unavailable(Stop):
    exit_code = 3


class Gap(Exception):
    """Its argument is the cursor from which the feed can go on."""


def _persist(attempt: Callable[[], Body | None], what: str) -> Body:
    for _ in range(3):
        if (body := attempt()) is not None:
            return body
    raise Unavailable(f"{what} failed three times")


class Vendor:
    def __init__(self, replica: Replica) -> None:
        self._replica = replica
        self._only_one = os.open(data_dir(), os.O_RDONLY)
        fcntl.flock(self._only_one, fcntl.LOCK_EX)
        if now().timestamp() < (replica["quiet until"] or 0):
            raise Unavailable("the vendor asked us to stay away for now")

    def _once(self, target: str, form: Form, content: Body | None = None) -> Body | None:
        try:
            answer = call_http(
                peer_address("source"), "POST" if content else "GET", target, content, timeout=20
            )
            if answer.status == 429:
                self._replica["quiet until"] = now().timestamp() + int(answer.headers["retry-after"])
                raise Unavailable("the vendor is busy")
            if answer.status == 410:
                raise Gap(answer.json()["cursor"])
            body = answer.json() if form else {}
            return body if answer.status < 300 and all(isinstance(body[k], form[k]) for k in form) else None
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def _call(self, target: str, form: Form, content: Body | None = None) -> Body:
        return _persist(lambda: self._once(target, form, content), target)

    def _find_or_make_slot(self) -> Body | None:
        label = self._replica["label"]
        if label is None:
            label = self._replica["label"] = f"replica-{os.urandom(12).hex()}"
        else:
            for slot in self._call("/slots", {"slots": list})["slots"]:
                if slot["label"] == label:
                    return dict(slot)
        return self._once("/slots", {"slot": str}, {"label": label})

    def pull(self) -> Body:
        replica = self._replica
        if replica["slot"] is None:
            replica["slot"] = _persist(self._find_or_make_slot, "making a slot")["slot"]
        slot = f"/slots/{quote(replica['slot'], safe='')}"
        new, more = 0, True
        while more:
            query = "" if replica["cursor"] is None else "?" + urlencode({"after": replica["cursor"]})
            try:
                page = self._call(f"{slot}/feed{query}", PAGE)
            except Gap as gap:
                new += self.resync()["new"]
                replica["cursor"] = gap.args[0]
                continue
            with replica.changing():
                new += replica.receive_page(page["events"])
                replica["cursor"] = page["cursor"]
            self._call(f"{slot}/ack", {}, {"cursor": page["cursor"]})
            more = page["more"]
        return {"new": new}

    def _whole_snapshot(self, table: str) -> Body | None:
        """None if the vendor started over in the middle."""
        whole = page = self._call(f"/snapshot?table={table}", SNAPSHOT)
        while page["next"] is not None:
            page = self._call("/snapshot?" + urlencode({"table": table, "page": page["next"]}), SNAPSHOT)
            if page["lsn"] != whole["lsn"]:
                return None
            whole["rows"] += page["rows"]
        return whole

    def resync(self) -> Body:
        replica = self._replica
        snapshots = {
            table: _persist(partial(self._whole_snapshot, table), f"the snapshot of {table}")
            for table in replica.tracked()
        }
        new = 0
        with replica.changing():
            for table, snapshot in snapshots.items():
                new += replica.receive_page(snapshot["alters"])
                place = {"table": table, "lsn": snapshot["lsn"], "schema": snapshot["schema"]}
                replica.remember(SNAPSHOT_START, {**place, "op": "clear"})
                for row in snapshot["rows"]:
                    if isinstance(row, dict) and is_int(row.get("id")):
                        replica.remember(SNAPSHOT_ROW, {**place, "op": "put", "key": row["id"], "row": row})
        return {"rows": sum(len(snapshot["rows"]) for snapshot in snapshots.values()), "new": new}
