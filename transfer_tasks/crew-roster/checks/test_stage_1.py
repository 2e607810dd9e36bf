import contextlib
import itertools
import random

from support import Control, SmallAirline, accepted, breach, declined, on


class Roster(SmallAirline):
    def test_a_short_rest_is_refused_until_it_is_forced(self):
        """R1.8, R1.11, R1.12, R1.13, R1.15, R1.16, R1.17"""
        control = self.control
        accepted(control.put("pair", ["ines"]))
        self.assertEqual(control.duties("ines", "release"), ["2030-02-01T11:30:00Z"])
        short = [breach("ines", "soon", "rest")]
        self.assertEqual(declined(control.change(on("ines", "soon")), "illegal")["breaches"], short)
        accepted(control.change(on("ines", "soon"), force=True))
        self.assertEqual((control.crew("soon"), control.breaches()), (["ines"], short))

    def test_tickets_through_a_kill_at_each_commit(self):
        """R1.18, R1.20, R1.23: the second sending is never stale."""
        dice, was = random.Random(1), []
        for point in itertools.count(1):
            crew = [dice.choice([name for name in ("ines", "rui", "marta") if name not in was])]
            wire = self.bench.tripwire()
            doomed = Control(self.bench, tripwire=wire)
            doomed.breaches()
            wire.kill_at(point, "commit")
            with contextlib.suppress(OSError):
                doomed.put("pair", crew, was=was, ticket=f"k{point}")
            accepted(self.control.put("pair", crew, was=was, ticket=f"k{point}"))
            self.assertEqual(self.control.crew("pair"), crew)
            was = crew
            if not wire.tripped:
                break
