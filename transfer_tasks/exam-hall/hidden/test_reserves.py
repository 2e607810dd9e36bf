# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
import pytest
from buyer import crowd, must_not_matter, slices, type_all, wish_all
from moderated import Day, Moderated
from support import Centre, click, content, pick, sec, verdict


def queueing(bench, *tiers):
    """Each tier is a string of one-letter sittings that tie. The first scores 80, the next 70, and so on."""
    centre = Centre(bench)
    centre.regrade("q1", {choice: 80 - 10 * it for it, choice in enumerate("ABCDEFGH")})
    centre.seat(*"".join(tiers))
    centre.type(*(pick(name, "ABCDEFGH"[it]) for it, tier in enumerate(tiers) for name in tier))
    centre.places(law=0)
    centre.wish(**{name: ["law"] for name in "".join(tiers)})
    return centre


def admitted(centre, course="law", **query):
    return "".join(sorted(row[0] for row in centre.table(course=course, **query)))


def intake(centre, course="law", exam="maths", **query):
    found = content(centre.get(f"/exams/{exam}/courses/{course}", **query))
    return found["places"], found["taken"], found["vacant"]


def spread_out(centre, n):
    """The exam `wide`, in which s00000 scores 0, s00001 scores 10, and so on, in few requests."""
    digits = {f"o{at}": {"ABCDEFGH"[d]: 10 * d * 8**at for d in range(8)} for at in range(4)}
    centre.exam("wide", bonus={"A": 1}, **digits)
    names = crowd(centre, n, exam="wide")
    for part in slices(enumerate(names), 250):
        centre.type(
            *(pick(name, "ABCDEFGH"[it // 8**at % 8], f"o{at}") for it, name in part for at in range(4))
        )
    return names


@pytest.mark.case("R13.1", "R13.2", "R13.6", "R3.11", capability="authority")
def test_claims_stand_one_by_one_and_colleges_are_the_owners(bench):
    centre = queueing(bench, "a")
    centre.reserve("law", 0, care=1)
    centre.places(law=0, art=0)
    sue, tom = centre.appoint("sue"), centre.appoint("tom", "attic")
    body = {"id": "again", "sitting": "a", "group": "care"}
    assert verdict(centre.post("/claims", body, tom)) == "forbidden"
    centre.do("/claims", body, sue)
    centre.claim("a", "care")
    centre.withdraw("a-care")
    assert admitted(centre) == "a"
    centre.do("/staff/sue/dismiss", {"since": sec(0)})
    assert (admitted(centre), intake(centre)) == ("", (0, 0, 1))
    centre.reserve("law", 0)
    assert intake(centre) == (0, 0, 0)
    centre.college("kings", 1, "law")
    college = {"id": "queens", "exam": "maths", "cap": 1}
    for other, word in (("art", "invalid"), ("law", "conflict"), ("vet", "unknown")):
        assert verdict(centre.post("/colleges", college | {"courses": ["art", other]})) == word
    assert verdict(centre.post("/colleges/kings/cap", {"cap": 2}, tom)) == "forbidden"
    centre.college("queens", 1, "art")


@pytest.mark.case("R13.3", "R13.4", "R13.5", capability="domain")
def test_three_shift_along_to_seat_a_fourth(bench):
    centre = queueing(bench, *"abcdef")
    centre.reserve("law", 0, local=1, bursary=1, care=1, sport=1)
    for name, groups in {"a": "local bursary", "b": "bursary care", "c": "care sport", "d": "local"}.items():
        centre.claim(name, *groups.split())
    centre.claim("e", "care")
    centre.claim("f", "sport")
    assert (admitted(centre), intake(centre)) == ("abcd", (0, 4, 0))
    centre.withdraw("c-sport")
    assert admitted(centre) == "abcf"
    centre.places(law=1)
    assert admitted(centre) == "abcdf"


@pytest.mark.case("R13.4", "R13.5", "R9.4", capability="domain")
def test_an_overfull_tie_does_not_eat_places_that_it_cannot_have(bench):
    centre = queueing(bench, "abcd", "ef", "g", "h", "i")
    centre.reserve("law", 1, local=1, care=2, sport=1)
    for name, groups in {"e": "local", "f": "local", "g": "local care", "h": "local", "i": "care"}.items():
        centre.claim(name, *groups.split())
    assert (admitted(centre), intake(centre)) == ("abcdefgi", (1, 8, 1))
    centre.claim("a", "care")
    assert (admitted(centre), intake(centre)) == ("abcdefg", (1, 7, 1))


@pytest.mark.case("R13.7", "R13.8", "R11.4", "F1", capability="time")
def test_an_appeal_must_clear_its_own_groups_bar_and_the_colleges(bench):
    centre = queueing(bench, *"abcdz")
    centre.equip()
    centre.upload(*(click(101 + it, "z", choice) for it, choice in enumerate("DCBA")))
    centre.reserve("law", 1, local=1, care=1)
    centre.claim("b", "local", "care")
    centre.claim("d", "local")
    assert centre.appeal("z", course="law") == 4001
    centre.claim("z", "care")
    assert centre.appeal("z", course="law") == 1001
    centre.places(art=5)
    centre.wish(c=["art"], z=["law", "art"])
    centre.college("kings", 3, "law", "art")
    assert [centre.appeal("z", course=it) for it in ("law", "art")] == [2001, 2001]
    centre.reserve("law", 0, local=2)
    assert [centre.appeal("z", course=it) for it in ("law", "art")] == [None, 1001]


@pytest.mark.case("R13.3", "R13.4", "R13.5", "R13.7", "R13.8", "R9.10", "F8", capability="snapshots")
def test_a_seeded_day_of_reserves_and_caps(bench):
    centre = Moderated(bench, ("score", "offer"))
    day = Day(centre, 13, "abcdefghij")
    for question in ("q2", "q3"):
        centre.regrade(question, {"A": 1})
    centre.places(art=1, law=1, vet=1)
    day.live("claim claim claim wishes typed reserves", 30, 10)
    centre.college("kings", 4, "art", "law")
    day.live("typed wishes regrade reserves reserves claim claim cap ban withdrawal", 44, 2)
    for revision in day.dice.sample(sorted(centre.moments)[-60:], 10):
        marker = centre.marker(revision)
        offers = marker.offers(marker.scores)
        for course, chairs in marker.chairs.items():
            there = [name for name in offers if offers[name] == course]
            wanted = marker.places[course], len(there), len(chairs) - marker.seated(course, there)
            assert intake(centre, course, revision=revision) == wanted


@pytest.mark.case("R13.9", "R9.11", "R9.13", capability="snapshots")
def test_a_freed_reserved_place_skips_all_who_cannot_have_it(bench):
    def build(centre, n):
        names = spread_out(centre, n)
        centre.reserve("law", n // 2, "wide", local=1, care=1)
        wish_all(centre, {name: ["law"] for name in names})
        centre.claim("s00000", "care")
        centre.claim("s00001", "local")

    def one_round(centre, n, turn):
        best = f"s{n - 1:05}"
        centre.do("/claims", {"id": f"c{turn}", "sitting": "s00002", "group": "care"})
        assert centre.see("s00000", "offer") is None
        centre.withdraw(f"c{turn}")
        claimed = centre.do("/claims", {"id": f"b{turn}", "sitting": best, "group": "local"})
        centre.withdraw(f"b{turn}")
        assert centre.see("s00001", "offer", revision=claimed) is None
        assert intake(centre, exam="wide", revision=claimed) == (n // 2, n // 2 + 2, 0)

    must_not_matter(bench, build, one_round, 8, 800, 16)


@pytest.mark.case("R13.9", "R13.2", "R9.11", capability="snapshots")
def test_a_course_starts_and_stops_reserving_amid_thousands(bench):
    def build(centre, n):
        names = crowd(centre, n)
        type_all(centre, [pick(name, "A") for name in names[n // 2 :]])
        centre.places(law=n // 2)
        wish_all(centre, {name: ["law"] for name in names})
        centre.claim("s00000", "sport")
        centre.claim("s00001", "care")

    def one_round(centre, n, turn):
        for group, lucky in (("sport", "s00000"), ("care", "s00001")):
            centre.reserve("law", n // 2, **{group: 1 + turn})
            assert centre.see(lucky, "offer") == "law"
            centre.reserve("law", n // 2)
        assert intake(centre) == (n // 2, n // 2, 0)

    must_not_matter(bench, build, one_round, 10, 1000, 16)


@pytest.mark.case("R13.9", "R13.7", "R9.11", capability="snapshots")
def test_a_freed_college_place_skips_hundreds_of_full_courses(bench):
    def build(centre, n):
        holders, waiting = crowd(centre, n, "h"), crowd(centre, n, "w")
        centre.seat("ada", "bo")
        type_all(
            centre, [*(pick(it, "C") for it in holders), *(pick(it, "B") for it in waiting), pick("ada", "A")]
        )
        courses = [f"c{it}" for it in range(n)]
        centre.places(art=5, **dict.fromkeys(courses, 1))
        centre.college("kings", n, "art", *courses)
        wish_all(
            centre,
            {
                name: [course]
                for names in (holders, waiting)
                for name, course in zip(names, courses, strict=True)
            },
        )
        centre.wish(ada=["art"], bo=["art"])

    def one_round(centre, n, turn):
        for more in (1, 2, 0, 2, 0):
            centre.cap("kings", n + more)
            assert intake(centre, "art")[1] == more

    must_not_matter(bench, build, one_round, 9, 900)


@pytest.mark.case("R13.9", "R13.7", "R9.12", capability="snapshots")
def test_a_change_of_course_within_a_full_college(bench):
    def build(centre, n):
        centre.seat("ada", "bo")
        centre.type(pick("ada", "C"), pick("bo", "B"))
        courses = [f"c{it}" for it in range(n)]
        centre.places(law=1, art=1, **dict.fromkeys(courses, 1))
        centre.college("kings", 2, "law", "art", *courses)
        centre.wish(ada=["law"], bo=["law", "art"])
        wish_all(centre, {name: [course] for name, course in zip(crowd(centre, n), courses, strict=True)})

    def one_round(centre, n, turn):
        for first, second in (("art", "law"), ("law", "art")):
            centre.wish(ada=[first])
            assert centre.see("bo", "offer") == second
        centre.type(pick("ada", "-"), pick("s00001", "C"))
        centre.type(pick("s00001", "-"), pick("ada", "C"))
        assert centre.see("s00002", "offer") is None

    must_not_matter(bench, build, one_round, 9, 900)
