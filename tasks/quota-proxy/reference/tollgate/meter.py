"""Admitting calls, settling them, and reporting on them."""

import math
import os
import time
from datetime import date

from tollgate.books import Books, exclusive
from tollgate.plans import DAY, Plan, clock
from tollgate.wire import TurnAway

MINUTE, PAUSE, PRESUMED_DEAD = 60_000, 30_000, 300_000
FAILURES_TO_PAUSE = 5
NEVER = math.inf


class Meter(Books):
    def _last_minute(self, customer: str, now: int) -> list[int]:
        recent = "select at from calls where customer = ? and at > ? order by at desc"
        return [at for (at,) in self.sql.execute(recent, (customer, now - MINUTE))]

    def _in_flight(self, customer: str, now: int) -> int:
        return self.scalar(
            "select sum(running) from calls where customer = ? and at > ?", customer, now - PRESUMED_DEAD
        )

    def _room_for_a_call(self, customer: str, plan: Plan, now: int) -> float:
        most, at_once = plan.limits.get("minute"), plan.limits.get("inflight")
        if 0 in (most, at_once):
            return NEVER
        moment = now + 1000 if at_once and self._in_flight(customer, now) >= at_once else now
        if most and len(recent := self._last_minute(customer, now)) >= most:
            return max(moment, recent[most - 1] + MINUTE)
        return moment

    def _room_for_units(self, chain: dict[str, Plan], units: int, moment: int) -> float:
        """The moment itself if they fit; otherwise one before which they cannot."""
        ends: list[float] = [moment]
        for customer, plan in chain.items():
            for kind in plan.limits.keys() & {"day", "month"}:
                start, end = plan.period(kind, moment)
                if self.units(customer, start, end) + units > plan.limits[kind]:
                    ends.append(NEVER if units > plan.limits[kind] else end)
        return max(ends)

    def _first_opening(self, chain: dict[str, Plan], own: Plan, units: int, now: int) -> int | None:
        candidate = max(self._room_for_a_call(customer, plan, now) for customer, plan in chain.items())
        while candidate != NEVER:
            moment = int(candidate)
            candidate = min(self._room_for_units(chain, units, moment), own.next_free(moment) or NEVER)
            if candidate == moment:
                return moment
        return None

    @exclusive
    def admit(self, customer: str, units: int | None) -> str:
        now, chain = clock(), self.chain(customer)
        if not chain:
            raise TurnAway(401, "unknown customer")
        if not units:
            raise TurnAway(400, "malformed X-Max-Units")
        if (pause := self.scalar("select paused_until from outage") - now) > 0:
            raise TurnAway(503, "the API is down", pause)
        if (opening := self._first_opening(chain, chain[customer], units, now)) != now:
            raise TurnAway(429, "over the limit", opening and opening - now)
        self._pause_if_failing(now)  # then this call is the trial
        forget = "delete from calls where customer = ? and at <= ? and held is null"
        call, held = os.urandom(16).hex(), 0 if chain[customer].is_free(now) else units
        for payer in chain:
            self.sql.execute(forget, (payer, now - PRESUMED_DEAD))
            self.sql.execute("insert into calls values (?, ?, ?, ?, 1)", (call, payer, now, held or None))
            self.tally(payer, now, held)
        return call

    def _pause_if_failing(self, now: int) -> None:
        self.sql.execute(
            "update outage set paused_until = ? where failures >= ?", (now + PAUSE, FAILURES_TO_PAUSE)
        )

    def _settle(self, call: str, cost: int) -> bool:
        unsettled = self.sql.execute(
            "select customer, at, held from calls where id = ? and held", (call,)
        ).fetchall()
        for payer, admitted, held in unsettled:
            self.tally(payer, admitted, min(cost, held) - held)
        self.sql.execute("update calls set held = null where id = ?", (call,))
        return bool(unsettled)

    @exclusive
    def settle(self, call: str, cost: int) -> bool:
        return self._settle(call, cost)

    @exclusive
    def answered(self, call: str, cost: int) -> None:
        self._settle(call, cost)
        self.sql.execute("update outage set failures = 0, paused_until = 0")

    @exclusive
    def unanswered(self, call: str, reached_api: bool) -> None:
        if not reached_api:
            self._settle(call, 0)
        self.sql.execute("update outage set failures = failures + 1")
        self._pause_if_failing(clock())

    @exclusive
    def finish(self, call: str) -> None:
        self.sql.execute("update calls set running = 0 where id = ? and running", (call,))

    @exclusive
    def in_doubt(self) -> list[str]:
        doubtful = (
            "select id from calls where held and (not running or at <= ?) group by id order by min(rowid)"
        )
        return [call for (call,) in self.sql.execute(doubtful, (clock() - PRESUMED_DEAD,))]

    def _plan(self, customer: str) -> Plan:
        if chain := self.chain(customer):
            return chain[customer]
        raise TurnAway(404, "unknown customer")

    @exclusive
    def usage(self, customer: str) -> dict[str, object]:
        now, plan = clock(), self._plan(customer)
        report: dict[str, object] = {
            "minute": {"used": len(self._last_minute(customer, now))},
            "inflight": {"used": self._in_flight(customer, now)},
        }
        for kind in ("day", "month"):
            start, end = plan.period(kind, now)
            resets = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(end // 1000))
            report[kind] = {"used": self.units(customer, start, end), "resets": resets}
        return report

    @exclusive
    def days(self, customer: str, first: date, count: int) -> dict[str, int]:
        plan = self._plan(customer)
        days = (first + n * DAY for n in range(count))
        return {str(day): self.units(customer, plan.dawn(day), plan.dawn(day + DAY)) for day in days}
