# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""Holds a large court to the cost of a small one, and stops an office that runs far past its allowance."""

from concurrent.futures import ThreadPoolExecutor, wait

from support import Office, case

LEAST_MEASURED = 0.04  # below this, the ticks of the CPU clock say too little


def metered(office, allowed, what, job):
    """Gives the CPU time of the job. It is told when to stop by `allowed`, which may be None."""
    start = office.server.cpu_seconds
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(job)
        while True:
            done = wait([running], timeout=1).done
            spent = office.server.cpu_seconds - start
            if allowed is not None and spent > allowed:
                office.server.kill()
                raise AssertionError(f"{what} took {spent:.2f} s or more, and may take {allowed:.2f} s")
            if done:
                running.result()
                return spent


def assert_level(bench, build, work, sizes, rounds=24):
    """`work(office, round, built)` gets what `build(office, size)` gave, or else the size."""

    def measure(size, for_filling, for_rounds):
        office, built = Office(bench, f"court-{size}"), []

        def fill():
            office.enter(case(counsel=["ada"]))
            built.append(build(office, size) or size)
            work(office, 0, built[0])

        def play():
            for turn in range(1, rounds + 1):
                work(office, turn, built[0])

        spent = metered(office, for_filling, "filling", fill), metered(office, for_rounds, "the rounds", play)
        office.server.kill()
        return spent

    small, large = sizes
    filling, playing = measure(small, None, None)
    measure(large, 3 * large / small * max(filling, LEAST_MEASURED), 3 * playing + 0.3)
