"""Two copies of the service, one of which is interrupted at each of its writes in turn."""

import concurrent.futures as futures
from contextlib import suppress

from support import App, open_venue

POINTS = range(1, 40)


def collisions(bench, **details):
    """Yields (app, collide) with a fresh venue each time. `collide` takes two functions of an App."""
    wire = bench.tripwire()
    held, free = bench.serve(tripwire=wire), bench.serve()
    for point in POINTS:
        app = open_venue(free, id=f"v{point}", **details)
        App(held, app.venue).sheet()

        def collide(first, second, app=app, point=point):
            gate = wire.hold_at(point)
            with futures.ThreadPoolExecutor() as pool:
                early = pool.submit(first, App(held, app.venue))
                while not (gate.reached or early.done()):
                    futures.wait([early], 0.005)
                late = pool.submit(second, app)
                futures.wait([late], 0.3)  # it may rightly be waiting for the held copy's lock
                gate.open()
            wire.disarm()
            return early.result(), late.result()

        yield app, collide
        if not wire.tripped:
            return


def crashes(bench, **details):
    """Yields (app, crash) with a fresh venue each time. `crash` gives the answer, if one came."""
    wire, survivor = bench.tripwire(), bench.serve()
    for point in POINTS:
        app = open_venue(survivor, id=f"v{point}", **details)

        def crash(action, app=app, point=point):
            doomed, answer = App(bench.serve(tripwire=wire), app.venue), None
            doomed.sheet()
            wire.kill_at(point)
            with suppress(OSError):
                answer = action(doomed)
            doomed.server.kill()
            wire.disarm()
            return answer

        yield app, crash
        if not wire.tripped:
            return
