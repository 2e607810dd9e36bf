# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
import pytest
from histories import backed, deal, decree, drains, holds, log_file, printed, stretch, void
from support import Office, answered, canal, dates, later, noon, point, reading, right

TODAY = "2030-10-30"


class Aged(Office):
    """A book that has been read up to today. `old` is a day near its start, and late in a water year,
    so that a correction there changes only a few sheets."""

    def __init__(self, bench, first, old, travel, ditches):
        noon(bench, TODAY)
        self.folder = f"from-{first}"
        super().__init__(bench, env={"FIRST_DAY": first, "DATA_DIR": str(bench.files / self.folder)})
        self.days, self.old, self.spent = dates(first, TODAY), old, 0
        self.enter(
            point("top", "mid", travel=travel),
            point("mid", "end"),
            point("end"),
            right("lake", "top", 1850, 9, **holds(90, 10)),
            right("farm", "end", 1990, 2, **backed("lake")),
            *(right(f"r{n}", "mid", 1900 + n, 1, volume=10**6, **drains("end", 10)) for n in range(ditches)),
            reading("mid", first, 7),
            *(reading("top", day, 900 if int(day[8:]) % 3 == 0 else 100) for day in self.days),
        )
        self.sheet(TODAY)

    def correct(self, turn):
        """Alternately less and more than there was."""
        return self.enter(
            reading("top", later(self.old, turn % 4), 30 + 100 * (turn % 2) + turn, revision=turn + 2)
        )

    def look(self):
        return self.sheet(later(self.old, 2)), self.sheet(TODAY)

    def cpu(self):
        return self.spent + self.server.cpu_seconds


def assert_flat(bench, work, prepare=lambda book: None, turns=24, travel=0, ditches=6):
    costs = []
    for first, old in (("2030-09-01", "2030-09-22"), ("2020-10-30", "2021-09-22")):
        book = Aged(bench, first, old, travel, ditches)
        prepare(book)
        before = book.cpu()
        for turn in range(turns):
            work(book, turn)
        costs.append(book.cpu() - before)
        book.server.kill()
    assert costs[1] <= 3 * costs[0] + 0.25, (
        f"two months took {costs[0]:.2f} s, and ten years {costs[1]:.2f} s"
    )


def correct_and_look(book, turn):
    version = book.correct(turn)
    assert [sheet["version"] for sheet in book.look()] == [version] * 2


@pytest.mark.case("R4.15", capability="ordering")
def test_an_old_correction_costs_what_it_touches(bench):
    assert_flat(bench, correct_and_look)


@pytest.mark.case("R4.14", capability="snapshots")
def test_old_versions_and_far_days_are_as_cheap_to_read(bench):
    def prepare(book):
        for turn in range(24):
            correct_and_look(book, turn)

    def work(book, turn):
        day = book.days[(turn * 997) % (len(book.days) - 7)]
        book.sheet(TODAY, as_of=turn + 1)
        answered(book.get("/totals", {"from": day, "to": later(day, 6)}, as_of=24 - turn))

    assert_flat(bench, work, prepare)


@pytest.mark.case("R4.15", capability="ordering")
def test_a_batch_does_not_pay_for_the_years_between_its_entries(bench):
    def work(book, turn):
        old = reading("top", book.old, turn, revision=turn + 2)
        book.enter(void(old, turn + 2) if turn % 2 else old, reading("top", "10-28", turn, revision=turn + 2))
        book.look()

    assert_flat(bench, work)


@pytest.mark.case("R4.15", "R4.17", capability="graphs")
def test_court_business_is_cheap_for_the_copy_that_did_not_take_it(bench):
    def prepare(book):
        book.other = Office(bench, env=book.env)
        book.other.sheet(TODAY)

    def work(book, turn):
        before, day = book.other.server.cpu_seconds, later(book.old, turn % 3)
        court = decree("d", "r1", day, later(day, 1), rate=turn % 3, revision=turn + 1)
        version = book.enter(court, deal("r0", f"r{1 + turn % 5}", day, day, id="a", revision=turn + 1))
        assert book.other.sheet(TODAY)["version"] == version
        book.spent += book.other.server.cpu_seconds - before

    assert_flat(bench, work, prepare)


@pytest.mark.case("R4.16", "R4.14", capability="time")
def test_a_new_day_costs_a_day_in_old_versions_too(bench):
    def work(book, turn):
        day = later(TODAY, turn + 1)
        noon(bench, day)
        book.enter(reading("top", day, 100 + turn))
        book.sheet(day)
        book.sheet(day, as_of=1)

    assert_flat(bench, work)


@pytest.mark.case("R4.17", capability="snapshots")
def test_a_fresh_copy_does_not_go_through_the_years(bench):
    def work(book, turn):
        book.spent += book.server.cpu_seconds
        book.restart()
        correct_and_look(book, turn)

    assert_flat(bench, work, turns=3, ditches=18)


@pytest.mark.case("R5.16", capability="snapshots")
def test_a_short_list_of_changes_is_cheap_in_a_long_book(bench):
    def work(book, turn):
        version = book.correct(turn)
        assert answered(book.get("/changes", {"from": version - 1}))["changes"]
        assert answered(book.get("/changes", {"from": 1}, limit=1000))["next"] is None

    assert_flat(bench, work)


@pytest.mark.case("R5.16", capability="conservation")
def test_a_closing_does_not_restate_the_years(bench):
    def prepare(book):
        for month in sorted({day[:7] for day in book.days})[:-1]:
            answered(book.post("/closings", {"month": month}), 201)

    def work(book, turn):
        month = later("2030-10-15", 30 * turn)[:7]
        noon(bench, later(f"{month}-15", 20))
        book.correct(turn)
        assert answered(book.post("/closings", {"month": month}), 201)["adjustments"]

    assert_flat(bench, work, prepare, turns=12)


@pytest.mark.case("R6.14", capability="ordering")
def test_an_upload_does_not_pay_for_years_of_samples(bench):
    def collect(book):
        result = bench.run("collect", env=book.env)
        assert printed(result)["rejected"] == 0
        book.spent += result.cpu_seconds
        book.look()

    def prepare(book):
        samples = stretch(book.days[0], 0, 360, [1] * (4 * len(book.days) - 8))
        bench.write(f"{book.folder}/inbox/all.log", log_file("end", 1, samples))
        collect(book)

    def work(book, turn):
        for number in range(2 + 12 * turn, 14 + 12 * turn):
            bench.write(
                f"{book.folder}/inbox/{number}.log",
                log_file("end", number, stretch(book.old, 3, 60, [number] * 3)),
            )
        collect(book)
        assert book.version() == 14 + 12 * turn

    assert_flat(bench, work, prepare, turns=2)


@pytest.mark.case("R8.12", "R4.15", capability="ordering")
def test_a_correction_on_a_slow_river_costs_what_it_touches(bench):
    def work(book, turn):
        correct_and_look(book, turn)
        answered(book.get("/changes", {"from": turn + 1}))

    assert_flat(bench, work, travel=2)


@pytest.mark.case("R5.16", capability="snapshots")
def test_changes_between_old_versions_that_nobody_read(bench):
    def work(book, turn):
        versions = [book.correct(3 * turn + step) for step in range(3)]
        assert answered(book.get("/changes", {"from": versions[0], "to": versions[1]}))["changes"]

    assert_flat(bench, work, turns=12)


@pytest.mark.case("R9.11", "R4.15", capability="ordering")
def test_a_correction_among_canals_costs_what_it_touches(bench):
    def prepare(book):
        book.enter(point("side"), right("far", "side", 1800, 1), canal("c", "top", "side", 1, volume=10**6))
        book.sheet(TODAY)

    assert_flat(bench, correct_and_look, prepare, turns=16, ditches=0)
