# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
import itertools
import random

import pytest
from ministry import Fault, Ministry, caught, traded
from mishaps import points
from support import deal, grant, landing, open_books, slip, terms, transfer, void

from testkit import eventually


def busy_books(bench, seasons=25):
    """More catches than one filing holds. Ann's in season N is the entry LN."""
    office = open_books(bench, length=10)
    office.file(*(landing("ann", 10 * n, n + 1, id=f"L{n}") for n in range(seasons)))
    return office, Ministry(bench), {caught("ann", n): n + 1 for n in range(seasons)}


def strike_all(office, figures):
    office.file(*(void(f"L{season}") for _, _, season, _ in figures))


@pytest.mark.case("R5.1", "R5.2", "R5.6", "R5.7", "R5.9", capability="conservation")
def test_a_run_files_the_net_of_each_season_and_no_more(bench):
    office, ministry, figures = busy_books(bench)
    office.file(
        grant("ann", 0, 900), grant("di", 10, 5), *(landing("cy", 1, 10**9, "ling") for _ in range(3))
    )
    office.file(*(transfer(*pair, 1, 10) for pair in [("ann", "bo"), ("bo", "cy")] * 6))
    office.lodge(deal("lease", terms("ann", "di", 9, 5, until=10)))
    office.settle()
    office.file(landing("bo", 3, 77, id="slip-of-the-pen"))
    office.file(void("slip-of-the-pen"))
    office.server.kill()
    figures |= {
        traded("ann"): -65,
        traded("cy"): 60,
        traded("di"): 5,
        traded("ann", 1): 5,
        traded("di", 1): -5,
    }
    figures[caught("cy", 0, "ling")] = 3 * 10**9
    for _ in range(2):
        assert ministry.run(figures) == 0
        assert ministry.lines_taken <= len(figures)


@pytest.mark.case("R5.8", "R5.9", capability="conservation")
def test_corrected_trades_are_not_routed_through_a_bystander(bench):
    office, ministry = open_books(bench), Ministry(bench)
    office.file(grant("ann", 0, 99), grant("bo", 0, 99), transfer("ann", "cy", 1, 50, id="T"))
    assert ministry.run({traded("ann"): -50, traded("cy"): 50}) == 0
    office.file(
        void("T"), transfer("bo", "cy", 1, 70), transfer("cy", "di", 1, 20), transfer("ann", "di", 1, 9)
    )
    before = ministry.lines_taken
    assert ministry.run({traded("ann"): -9, traded("bo"): -70, traded("cy"): 50, traded("di"): 29}) == 0
    assert ministry.lines_taken - before <= 3


@pytest.mark.case("R5.2", "R5.4", "R5.7", "R5.8", capability="unreliable-peers")
def test_filings_that_are_taken_in_part_are_not_counted_twice(bench):
    _, ministry, figures = busy_books(bench, 70)
    for fault in (Fault(0.5), Fault(1, answer=503), Fault(0, answer=500)):
        ministry.faults["/filings"] = [fault] * 2
        ministry.faults["/sessions"] = [None, Fault(1)]
        ministry.run(figures)
    ministry.catch_up(figures)


@pytest.mark.case("R5.3", "R5.4", "R5.6", "R5.12", capability="unreliable-peers")
def test_lines_in_doubt_are_fenced_off_though_the_books_are_back_to_nothing(bench):
    office, ministry, figures = busy_books(bench, 4)
    ministry.faults = {
        "/filings": [Fault(0, lingers=True)],
        "/sessions": [None] + [Fault(0, answer=503)] * 20,
    }
    assert ministry.run(figures) == 3
    strike_all(office, figures)
    ministry.catch_up({})


@pytest.mark.case("R5.3", "R5.4", "R5.8", capability="unreliable-peers")
def test_a_lost_request_for_a_session_cuts_a_later_filing_in_two(bench):
    _, ministry, figures = busy_books(bench)
    ministry.faults["/sessions"] = [Fault(0, lingers=True)]
    ministry.run(figures)
    ministry.run(figures)
    ministry.catch_up(figures)


@pytest.mark.case("R5.6", "R5.11", capability="unreliable-peers")
def test_a_run_gives_up_on_a_registry_that_keeps_failing(bench):
    _, ministry, figures = busy_books(bench, 3)
    ministry.faults["/filings"] = [Fault(0, answer=502)] * 500
    assert ministry.run(figures) == 3
    ministry.catch_up(figures)


@pytest.mark.case("R5.5", "R5.10", "R5.11", capability="unreliable-peers")
def test_a_dozen_audits_hold_up_nothing_else(bench):
    office, ministry, figures = busy_books(bench, 40)
    office.file(landing("bo", 0, 6, "ling"), landing("bo", 30, 2))
    figures |= {caught("bo", 0, "ling"): 6, caught("bo", 3): 2}
    ministry.audits = {("cod", season) for season in range(0, 40, 3)}
    assert ministry.run(figures) == 3
    assert ministry.figures == {key: kg for key, kg in figures.items() if key[1:3] not in ministry.audits}
    ministry.audits = set()
    ministry.catch_up(figures)


@pytest.mark.case("R5.4", "R5.5", "R5.10", "R5.12", capability="unreliable-peers")
def test_an_audit_whose_refusal_is_lost_and_whose_line_is_then_voided(bench):
    office, ministry, figures = busy_books(bench, 6)
    ministry.audits = {("cod", 2)}
    ministry.faults["/filings"] = [Fault(1)] * 3
    assert ministry.run(figures) == 3
    office.file(void("L2"))
    del figures[caught("ann", 2)]
    ministry.catch_up(figures)


@pytest.mark.case("R5.8", "R5.12", capability="unreliable-peers")
def test_a_run_is_killed_at_each_write_and_the_books_move_on(bench):
    office, ministry, wire = open_books(bench), Ministry(bench), bench.tripwire()
    office.file(grant("bo", 0, 10**6))
    kg = 0
    for point in points():
        office.file(landing("ann", 1, 50, id=f"L{point}"), transfer("bo", "cy", 1, 3))
        kg += 3
        wire.kill_at(point)
        ministry.run({caught("ann"): 50, traded("bo"): -kg, traded("cy"): kg}, tripwire=wire)
        office.file(void(f"L{point}"))
        ministry.catch_up({traded("bo"): -kg, traded("cy"): kg})
        if not wire.tripped:
            break


@pytest.mark.case("R5.4", "R5.8", "R5.12", capability="unreliable-peers")
@pytest.mark.parametrize("lands", [False, True])
def test_a_filing_outlives_the_run_that_sent_it(bench, lands):
    office, ministry, figures = busy_books(bench, 8)
    ministry.lingering_lands = lands
    ministry.expect(figures)
    gate = ministry.hold("/filings", share=0.5, lingers=True)
    run = bench.start("report")
    gate.wait()
    run.kill()
    gate.open()
    strike_all(office, figures)
    ministry.catch_up({})


@pytest.mark.case("R5.6", "R5.7", capability="contention")
def test_a_run_ends_though_the_clerks_never_stop(bench):
    office, ministry, figures = busy_books(bench, 3)
    filings = itertools.count(1)

    def clerk():
        if (filed := next(filings)) < 100:
            ministry.expect_too(figures | {caught("bo"): filed, caught("cy", 9): filed})
            office.file(landing("bo", 0, 1), landing("cy", 90, 1))

    ministry.before_filing = clerk
    assert ministry.run(figures) == 0
    assert next(filings) < 100


@pytest.mark.case("R5.6", "R5.8", "R5.13", capability="contention")
def test_a_correction_in_the_middle_of_a_run_is_reported_whole_or_not_at_all(bench):
    office, ministry, figures = busy_books(bench, 45)
    ministry.expect(figures)
    gate = ministry.hold("/filings")
    run = bench.start("report")
    gate.wait()
    ministry.expect_too({})
    strike_all(office, figures)
    gate.open()
    assert ministry.judge(run.wait()) == 0
    ministry.catch_up({})


@pytest.mark.case("R5.7", "R5.8", "R5.13", capability="contention")
@pytest.mark.parametrize("path", ["/sessions", "/filings"])
def test_an_overtaken_run_does_no_damage_with_its_late_answer(bench, path):
    office, ministry, figures = busy_books(bench)
    ministry.expect(figures)
    gate = ministry.hold(path)
    slow = bench.start("report")
    gate.wait()
    later = figures | {caught("ann", 0): 0, caught("ann", 24): 0, caught("bo"): 9}
    ministry.expect_too(later)
    office.file(void("L0"), void("L24"), landing("bo", 0, 9))
    assert ministry.judge(bench.run("report")) == 0
    assert +ministry.figures == {figure: kg for figure, kg in later.items() if kg}
    gate.open()
    ministry.judge(slow.wait())
    ministry.catch_up(later)


@pytest.mark.case("R5.6", "R5.12", "R5.13", capability="contention")
@pytest.mark.parametrize("path", ["/sessions", "/filings"])
def test_a_slow_run_wakes_to_the_doubts_of_a_dead_one(bench, path):
    office, ministry, figures = busy_books(bench, 1)
    ministry.expect(figures)
    first_gate = ministry.hold(path)
    slow = bench.start("report")
    first_gate.wait()
    later = figures | {caught("bo"): 9}
    ministry.expect_too(later)
    office.file(landing("bo", 0, 9))
    second_gate = ministry.hold("/filings", share=0, lingers=True)
    doomed = bench.start("report")
    second_gate.wait()
    doomed.kill()
    second_gate.open()
    first_gate.open()
    ministry.judge(slow.wait())
    ministry.catch_up(later)


@pytest.mark.case("R5.3", "R5.8", "R5.13", capability="contention")
def test_an_old_answer_comes_between_a_new_session_and_its_answer(bench):
    _, ministry, figures = busy_books(bench, 45)
    ministry.expect(figures)
    filing_gate = ministry.hold("/filings")
    older = bench.start("report")
    filing_gate.wait()
    session_gate = ministry.hold("/sessions")
    newer = bench.start("report")
    session_gate.wait()
    filing_gate.open()
    ministry.judge(older.wait())
    session_gate.open()
    ministry.judge(newer.wait())
    ministry.catch_up(figures)


@pytest.mark.case("R5.4", "R5.8", "R5.13", capability="contention")
def test_three_runs_get_their_sessions_in_the_wrong_order(bench):
    _, ministry, figures = busy_books(bench)
    ministry.expect(figures)
    runs = []
    for path, fault in (("/filings", {"share": 0.5, "answer": None}), ("/sessions", {}), ("/sessions", {})):
        gate = ministry.hold(path, **fault)
        runs.append((gate, bench.start("report")))
        gate.wait()
    last_filing = ministry.hold("/filings")
    runs[2][0].open()
    eventually(lambda: last_filing.reached or not runs[2][1].running, "the newest run to file")
    for gate, run in (runs[1], runs[0]):
        if not last_filing.reached:
            last_filing.open()
        gate.open()
        ministry.judge(run.wait())
    last_filing.open()
    ministry.judge(runs[2][1].wait())
    ministry.catch_up(figures)


@pytest.mark.case("R5.4", "R5.6", "R5.8", "R5.12", "R6.6", capability="unreliable-peers")
def test_a_seeded_month_of_faults_and_reweighings(bench):
    office, ministry, dice = open_books(bench, length=10), Ministry(bench), random.Random(52)
    for issue in range(1, 7):
        slips = [slip(f"K{n}", dice.randrange(4) * 10, issue, hour=10 * n) for n in range(30)]
        office.weigh(*slips)
        figures = {caught("ann", n): each["kg"] for n, each in enumerate(slips)}
        ministry.audits = {("cod", dice.randrange(30))}
        ministry.lingering_lands = dice.random() < 0.7
        for path in ministry.faults:
            fault = Fault(dice.choice((0, 0.3, 1)), dice.random() < 0.6, dice.choice((None, 500)))
            ministry.faults[path] = [dice.choice((None, fault)) for _ in range(3)]
        ministry.run(figures)
    ministry.audits = set()
    ministry.catch_up(figures)
