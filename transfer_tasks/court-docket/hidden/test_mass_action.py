# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
from datetime import date

import pytest
from audit import Audited, names, plus, walk
from litigation import Lawsuit, litigate
from meter import assert_level
from support import case, closure, deadline, entry, goal, granted, seal, stay

MONDAY = "2030-01-07"
LONG_AGO = "2027-01-04"
CROWD, LENGTHS, HISTORIES = (8, 800), (20, 2000), (3, 300)
LINKS = 30
LAST = f"d{LINKS - 1}"


def week(number):
    return plus(MONDAY, 7 * number)


def chain(length, *anchors, prefix="d"):
    """Each link is a week."""
    return [deadline(f"{prefix}{n}", 7, *([f"{prefix}{n - 1}"] if n else anchors)) for n in range(length)]


def plaintiffs(size, filed=lambda n: LONG_AGO):
    """Lawyer `lN` alone reads the paper `pN`."""
    papers = [entry(f"p{n}", filed(n)) for n in range(size)]
    return papers + [seal(f"o{n}", f"p{n}", readers=[f"l{n}"]) for n in range(size)]


def lawyer(turn, size):
    return f"l{turn * 37 % size}"


def seal_and_unseal(office, id, covered, sealed, unsealed, **query):
    """`sealed` and `unsealed` are the days that the public is told for the deadline."""
    for struck, day in ((False, sealed), (True, unsealed)):
        office.enter(seal("order", covered, struck=struck))
        assert office.day(id, None, **query) == day


class MassAction(Lawsuit):
    LAWYERS = ("ada", "bob", "cy", "di", "ed")

    def __init__(self, seed):
        super().__init__(seed, ("cv", "ap"), sealed=True, related=True)
        self.seals += ["cv:o3", "cv:o4"]

    def make(self, id):
        item = super().make(id)
        return item | {"readers": self.random.sample(self.LAWYERS, 2)} if id in self.seals else item


@pytest.mark.case("R10.1", "R10.6", "R5.10", capability="snapshots")
def test_random_mass_actions_keep_every_lawyers_past(bench):
    office, suit = Audited(bench), MassAction(21)
    for moments in litigate(office, suit, 14, hours=90):
        if len(moments) in (5, 9):
            moments.append(office.enter(*suit.everything()))
        office.enter(suit.make(suit.random.choice(suit.seals)))
        for who in suit.random.sample([None, *suit.LAWYERS], 2):
            since, as_of = sorted(suit.random.choices(moments, k=2))
            office.audit(who, as_of, since)
    office.restart()
    for who in suit.LAWYERS:
        office.audit(who)


@pytest.mark.case("R10.1", "R10.6", "R5.10", capability="time")
def test_closures_that_matter_only_in_the_rewritten_past_and_present(bench):
    office = Audited(bench, entry("a"), entry("secret", "2030-06-03"), *chain(3, "a", "secret"))
    changes = [
        closure(week(1)),
        closure("2030-01-22"),
        case(zone="Pacific/Guam"),
        closure(week(1), struck=True),
    ]
    moments = [office.opened, *map(office.enter, changes)]
    office.enter(seal("order", "secret", readers=["bob"]))
    moments.append(office.enter(closure("2030-01-30")))
    for as_of in moments:
        office.audit(None, as_of, office.opened)
    office.enter(seal("order", "secret", readers=["ada"]))
    office.enter(closure("2030-01-15"), closure("2030-06-17"))
    for who in ("ada", "bob"):
        office.audit(who, since=moments[2])


@pytest.mark.case("R10.2", "R10.3", capability="graphs")
def test_one_timetable_for_hundreds_of_sealed_cases(bench):
    def build(office, size):
        papers = [entry("a"), entry("transfer", LONG_AGO), *chain(LINKS, "a")]
        for n in range(size):
            papers += [case(f"k{n}", counsel=[f"l{n}"]), deadline(f"k{n}:d", 7, "transfer")]
            papers.append(seal(f"k{n}:o", covers=[f"k{n}"], counsel=True))
        office.enter(*papers)

    def work(office, turn, size):
        office.enter(entry("a", week(turn + 1)))
        assert office.day(LAST, lawyer(turn, size)) == week(turn + 1 + LINKS)
        asked = office.ask("a", MONDAY, week(1), goal("d0", by=week(1)), who=lawyer(turn, size))
        assert granted(asked)["day"] == MONDAY

    assert_level(bench, build, work, (6, 600))


@pytest.mark.case("R10.2", "R10.4", "R4.11", capability="time")
def test_a_snow_day_is_counted_once_for_all_who_agree(bench):
    def build(office, size):
        office.enter(entry("a"), *(deadline(f"d{n}", 7, "a") for n in range(LINKS)), *plaintiffs(size))

    def work(office, turn, size):
        office.enter(closure(week(1), struck=turn % 2 == 1))
        day = plus(week(1), 1 - turn % 2)
        assert (
            len(office.read("/agenda", lawyer(turn, size), **{"from": day, "to": day})["deadlines"]) == LINKS
        )

    assert_level(bench, build, work, CROWD)


@pytest.mark.case("R10.2", "R10.1", capability="authority")
def test_nine_secrets_in_every_combination_make_two_groups_each(bench):
    def build(office, size):
        papers = [entry("a")]
        for bit in range(9):
            readers = [f"l{n}" for n in range(size) if n >> bit & 1]
            papers += [entry(f"s{bit}", week(1)), seal(f"o{bit}", f"s{bit}", readers=readers)]
            papers += chain(8, "a", f"s{bit}", prefix=f"c{bit}-")
        office.enter(*papers)

    def work(office, turn, size):
        office.enter(*(entry(f"s{bit}", week(turn + 2)) for bit in range(9)))
        number = turn * 37 % size
        for bit in (0, 1, 8):
            assert office.day(f"c{bit}-7", f"l{number}") == week(8 + (turn + 2) * (number >> bit & 1))

    assert_level(bench, build, work, (4, 512))


@pytest.mark.case("R10.2", capability="graphs")
def test_days_that_differ_for_everybody_come_together_again(bench):
    def build(office, size):
        papers = plaintiffs(size, lambda n: plus(MONDAY, -7 * n))
        papers += [deadline("close", 7, *(f"p{n}" for n in range(size))), entry("set", week(2))]
        papers += [deadline("trial", 7, "close", "set"), entry("notice"), *chain(LINKS, "trial", "notice")]
        office.enter(*papers)

    def work(office, turn, size):
        office.enter(entry("notice", week(turn + 4)))
        assert office.day(LAST, lawyer(turn, size)) == week(turn + 4 + LINKS)
        assert office.day(LAST, None) is None

    assert_level(bench, build, work, CROWD)


@pytest.mark.case("R10.2", "R10.3", capability="snapshots")
def test_lawyers_who_once_disagreed_cost_nothing_now_that_they_agree(bench):
    def build(office, size):
        papers = [*plaintiffs(size, lambda n: week(n + 1)), entry("notice"), *chain(LINKS, "close", "notice")]
        then = office.enter(*papers, deadline("close", 7, *(f"p{n}" for n in range(size))))
        office.enter(*(entry(f"p{n}") for n in range(size)))
        return size, then

    def work(office, turn, built):
        size, then = built
        office.enter(entry("notice", week(turn + 2)))
        number = turn * 37 % size
        assert office.day(LAST, f"l{number}") == week(turn + 2 + LINKS)
        assert office.day(LAST, "l1", as_of=then) == week(3 + LINKS)

    assert_level(bench, build, work, (5, 500))


@pytest.mark.case("R10.3", "R10.2", "R5.8", capability="snapshots")
def test_a_page_is_numbered_for_each_lawyer_across_thousands_of_sealed_entries(bench):
    def build(office, size):
        papers = [entry("z", week(2))]
        for n in range(size):
            own = [f"{name}{n}" for name in "pqrs"]
            papers += [*(entry(id, week(1)) for id in own), seal(f"o{n}", *own, readers=[f"l{n}"])]
        office.enter(*papers)

    def work(office, turn, size):
        office.enter(*(entry(f"ada.e{turn:02}-{n}") for n in range(2)), who="ada")
        for other in range(3):
            page = office.read("/cases/cv/docket", lawyer(3 * turn + other, size), limit=2 * turn + 2)
            page = office.read("/cases/cv/docket", lawyer(3 * turn + other, size), cursor=page["next"])
            assert [row["no"] - 2 * turn for row in page["entries"]] == [3, 4, 5, 6, 7]
            assert page["total"] == 2 * turn + 7

    assert_level(bench, build, work, (10, 1000))


@pytest.mark.case("R10.7", "R10.3", "R10.1", capability="authority")
def test_a_new_plaintiff_brings_a_new_view(bench):
    def build(office, size):
        return size, office.enter(entry("a"), *chain(size, "a"), *plaintiffs(size))

    def work(office, turn, built):
        size, then = built
        papers = [entry(f"n{turn}"), deadline(f"own{turn}", 7, f"n{turn}", f"d{size - 1}")]
        office.enter(*papers, seal(f"new{turn}", f"n{turn}", f"own{turn}", readers=[f"m{turn}"]))
        assert office.day(f"own{turn}", f"m{turn}") == week(size + 1)
        assert office.day(f"d{size - 1}", f"m{turn}", as_of=then) == week(size)
        assert office.get(f"/items/cv:own{turn}", "l1").status == 404

    assert_level(bench, build, work, CROWD)


@pytest.mark.case("R10.8", "R10.2", capability="authority")
def test_a_stay_is_sealed_from_hundreds_of_views_at_once(bench):
    def build(office, size):
        papers = [entry("a"), entry("b", week(1)), *chain(15, "a"), stay("s", "a", "b", "d0")]
        office.enter(*papers, *plaintiffs(size))

    def work(office, turn, size):
        for struck in (False, True):
            office.enter(seal("order", "s", readers=["judge"], struck=struck))
            assert office.day("d14", lawyer(turn, size)) == week(15 + struck)

    assert_level(bench, build, work, CROWD)


@pytest.mark.case("R10.7", "R10.9", "R5.8", capability="authority")
def test_sealing_one_paper_of_a_thick_docket(bench):
    def build(office, size):
        office.enter(entry("first", LONG_AGO), *(entry(f"e{n:04}") for n in range(size)))

    def work(office, turn, size):
        for struck in (False, True):
            office.enter(seal("order", "first", struck=struck))
            page = office.read("/cases/cv/docket", None, limit=2)
            assert (page["total"], names(page["entries"])[0]) == (
                size + struck,
                "first" if struck else "e0000",
            )

    assert_level(bench, build, work, (40, 4000))


@pytest.mark.case("R10.6", "R10.7", capability="graphs")
def test_a_seal_that_a_weekend_swallows_in_a_chain_that_was_turned_round(bench):
    def build(office, size):
        papers = [entry("a"), entry("secret", "2030-01-08"), deadline("x", 5, "a", "secret")]
        forward = chain(size, "x")
        office.enter(*papers, *forward)
        backward = [deadline(f"d{n}", 7, f"d{n + 1}" if n + 1 < size else "a") for n in range(size)]
        then = office.enter(deadline("x", 5, "d0", "secret"), *backward)
        office.enter(papers[2], *forward)
        return size, then

    def work(office, turn, built):
        size, then = built
        seal_and_unseal(office, f"d{size - 1}", "secret", week(size + 1), week(size + 1))
        assert office.day("x", None, as_of=then) == week(size + 1)

    assert_level(bench, build, work, (15, 1500))


@pytest.mark.case("R10.8", capability="time")
def test_a_seal_pays_nothing_for_years_of_other_closures_and_captions(bench):
    def build(office, size):
        then = office.enter(entry("a"), entry("secret", week(1)), *chain(15, "a", "secret"))
        for n in range(size):
            office.enter(closure(week(60 + n)), case(title=f"Marsh and {n} others v. Holt"))
        return then

    def work(office, turn, then):
        seal_and_unseal(office, "d14", "secret", week(15), week(16), as_of=then if turn % 2 else None)

    assert_level(bench, build, work, HISTORIES)


@pytest.mark.case("R10.7", "R10.8", capability="snapshots")
def test_a_seal_on_an_anchor_that_busy_deadlines_had_only_at_first_and_at_last(bench):
    def deadlines(*anchors):
        return [deadline(f"d{n}", 7, *anchors) for n in range(15)]

    def build(office, size):
        then = office.enter(entry("a"), entry("secret", week(9)), *deadlines("a", "secret"))
        office.enter(*deadlines("a"))
        for n in range(size):
            office.enter(entry("a", week(1 + n % 2)))
        office.enter(entry("a"), *deadlines("a", "secret"))
        return then

    def work(office, turn, then):
        seal_and_unseal(office, "d14", "secret", week(1), week(10), as_of=then if turn % 2 else None)

    assert_level(bench, build, work, HISTORIES)


@pytest.mark.case("R10.6", "R10.8", capability="snapshots")
def test_a_secret_that_mattered_for_a_moment_above_a_chain_that_moves_daily(bench):
    def build(office, size):
        papers = [entry("a", week(1)), entry("secret"), deadline("x", 7, "a", "secret"), entry("b")]
        office.enter(*papers, *chain(15, "x", "b"))
        for n in range(size):
            office.enter(entry("b", week(3 + n % 2)))
            if n == size // 2:
                then = office.enter(entry("secret", week(9)), entry("b"))
                office.enter(entry("secret"))
        return then

    def work(office, turn, then):
        seal_and_unseal(office, "d14", "secret", week(17), week(25), as_of=then)

    assert_level(bench, build, work, HISTORIES)


@pytest.mark.case("R10.6", "R10.7", capability="authority")
def test_seals_that_replace_or_double_each_other_rewrite_nothing(bench):
    def build(office, size):
        papers = [entry("a"), entry("secret", week(1)), entry("note"), *chain(size, "a", "secret")]
        office.enter(*papers, seal("o0", "secret", readers=["bob"]))

    def work(office, turn, size):
        office.enter(seal(f"o{turn}", struck=True), seal(f"o{turn + 1}", "secret", "note", readers=["bob"]))
        office.enter(seal(f"o{turn + 1}", "secret", readers=["bob"]))
        office.enter(seal("again", "secret", readers=["bob", f"l{turn}"], struck=turn % 2 == 1))
        assert [office.day(f"d{size - 1}", who) for who in (f"l{turn}", "bob")] == [
            week(size),
            week(size + 1),
        ]

    assert_level(bench, build, work, LENGTHS)


@pytest.mark.case("R10.7", "R10.6", capability="authority")
def test_new_counsel_costs_only_what_counsel_may_read(bench):
    def build(office, size):
        papers = [entry("a"), entry("secret", week(1)), *chain(size, "a", "secret"), entry("offer")]
        office.enter(*papers, seal("order", "secret", "d1"), seal("both", "offer", "secret", counsel=True))

    def work(office, turn, size):
        office.enter(case(counsel=[f"l{turn}"]))
        assert names(walk(office, f"l{turn}")) == ["a", "offer"]
        assert names(walk(office, f"l{turn - 1}")) == ["a"]

    assert_level(bench, build, work, LENGTHS)


@pytest.mark.case("R10.6", "R10.7", "R9.10", capability="time")
def test_seals_lapse_week_by_week_in_one_great_case(bench):
    def build(office, size):
        first = (bench.clock.now.date() - date.fromisoformat(MONDAY)).days // 7 + 2
        papers = [entry("a", week(first)), *chain(size + 25, "a")]
        papers += [entry(f"p{n}") for n in range(25)]
        office.enter(*papers, *(seal(f"o{n}", f"p{n}", until=f"cv:d{n}") for n in range(25)))
        return first

    def work(office, turn, first):
        bench.clock.set(plus(week(first + turn + 1), 1) + "T09:00:00Z")
        assert office.read("/cases/cv/docket", None, limit=1)["total"] == turn + 2

    assert_level(bench, build, work, (30, 3000))


@pytest.mark.case("R10.5", capability="graphs")
def test_old_cases_are_joined_to_a_great_family(bench):
    def build(office, size):
        papers = [entry("a"), entry("secret", week(1)), *chain(size, "a", "secret"), seal("order", "secret")]
        for n in range(25):
            papers += [case(f"k{n}"), entry(f"k{n}:p"), deadline(f"k{n}:d", 7, f"k{n}:p")]
            papers.append(seal(f"k{n}:o", f"k{n}:p", readers=[f"l{n}"]))
        return size, office.enter(*papers)

    def work(office, turn, built):
        size, then = built
        office.enter(deadline(f"k{turn}:d", 7, f"k{turn}:p", f"d{size - 1}"))
        assert office.day(f"k{turn}:d", f"l{turn}") == week(size + 1)
        assert office.day(f"k{turn}:d", f"l{turn}", as_of=then) == week(1)

    assert_level(bench, build, work, LENGTHS)
