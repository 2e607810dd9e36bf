# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
import calendar
import random

import old_book
import pytest
from signing import Signer
from strain import costs_the_same, killed_desks, raw_answers, wells
from support import dose, fill, full_lab, op, plate, pour, read, reports_in, ruled, tubes, wash

NINE = calendar.timegm((2030, 1, 1, 9, 0, 0))
SYNC = op("sync", folder="room")


class Room:
    """The extraction room: a book, and a desk that knows its labware."""

    def __init__(self, bench, lab=None, name="room"):
        self.lab, self.folder = lab or full_lab(bench), bench.files / name
        self.folder.mkdir()
        self.lab.do("add", tubes=tubes("ABCD"), plates=[plate("Q", 2, 2)])
        self.append(b"")

    def append(self, raw):
        with open(self.folder / "book.log", "ab") as book:
            book.write(raw)

    def write(self, *lines, minute=0):
        self.append(ruled(*(f"300101-09{minute:02} {line}" for line in lines)))

    def close(self):
        old_book.close(str(self.folder))

    def sync(self):
        """Queues a sync from a copy of the book, so that one desk can see it at several ages."""
        copy = self.folder.with_name(f"copy{len(list(self.folder.parent.iterdir()))}")
        copy.mkdir()
        for path in self.folder.iterdir():
            (copy / path.name).write_bytes(path.read_bytes())
        self.lab.do("sync", folder=copy.name)
        return self.lab


@pytest.mark.case("R9.2", "R9.3", capability="parsing")
def test_amounts_and_names_as_the_book_reads_them(bench):
    room = Room(bench)
    room.write(
        "nk in 0,25 s1 a",
        "nk add 2,5 mix a ; caf\xe9 #3",
        "nk add 1ml mix b",
        "nk add 0.6ul mix c",
        "nk add 3.5 mix p/b02 spare",
    )
    room.write("nk add 5cl mix d", "nk add -5 mix d", "nk add 5 mix", "nk add 5 mix d ~x")
    lab = room.sync()
    lab.look("A", ul=252, samples=["S1"], lots=["MIX"])
    for vessel, ul in (("B", 1000), ("C", 1), ("P:B2", 4), ("D", 0), ("a", 0)):
        lab.look(vessel, ul=ul)
    lab.run()


@pytest.mark.case("R9.2", "R9.5", "F3", capability="graphs")
def test_a_block_is_pipetted_down_its_columns_with_one_tip(bench):
    room = Room(bench)
    room.write(
        *(f"nk in 50 s{well} q:{well}" for well in ("a1", "b1", "a2", "b2")),
        "nk tip t",
        "nk move 5 q:a2-b1 p:a1-c1",
    )
    lab = room.sync()
    lab.look("P:A1", samples=["SA2"], strays=[])
    lab.look("P:B1", samples=["SB2"], strays=["SA2"])
    lab.look("P:C1", samples=["SA1"], strays=["SA2", "SB2"])
    lab.look("Q:B1", ul=50, strays=[])
    lab.run()


@pytest.mark.case("R9.2", "R9.4", "R9.5", capability="graphs")
def test_tips_belong_to_two_initials_and_go_with_an_emptied_tube(bench):
    room = Room(bench)
    room.write(
        "nk in 50 s1 a",
        "nkx tip t",
        "jo move 1 b c",
        "nk move all a d",
        "nk move 1 p:a1 p:a2",
        "nk rinse tip",
    )
    room.write("jo tip t", "jo move 1 q:a1 q:a1", "jo move all q:a2 q:b2", "jo oops", "jo move 1 p:b1 p:b2")
    room.write("ed tip t", "ed move 1 p:c1 p:c2", "ed rinse tip", "ed move 1 p:c3 p:c4")
    lab = room.sync()
    for vessel in ("C", "P:A2", "Q:A1", "Q:B2", "P:B2", "P:C4"):
        lab.look(vessel, strays=[])
    lab.look("P:C2", strays=["S1"])
    lab.run()


@pytest.mark.case("R9.1", "R9.4", capability="parsing")
def test_oops_reaches_back_to_the_signature_and_ditto_outlives_it(bench):
    room = Room(bench)
    room.write("nk add 5 old a", "jo sign", "nk add 7 mix b", "jo add 9 salt b")
    room.sync().look("B", lots=["MIX", "SALT"])
    room.write("nk oops", "nk oops", "nk ditto c", "nk add 1 mix nowhere", "nk oops")
    lab = room.sync()
    lab.look("A", lots=["OLD"])
    lab.look("B", ul=9, lots=["SALT"])
    lab.look("C", ul=7, lots=["MIX"])
    lab.run()


@pytest.mark.case("R9.4", "R9.9", capability="parsing")
def test_a_torn_line_takes_the_next_one_with_it(bench):
    room = Room(bench)
    room.append(ruled("300101-0900 nk add 1 first a")[:-1])
    room.sync().look("A", lots=["FIRST"])
    room.write("nk add 2 glued a", "nk add 4 whole a")
    room.append(
        ruled("300101-0900 nk add 8 dos a").replace(b"\n", b"\r\n") + ruled("301301-0900 nk add 16 undated a")
    )
    room.append(ruled("300101-0900 nk add 32 torn a")[:-2])
    room.sync().look("A", ul=12, lots=["DOS", "WHOLE"])
    room.lab.run()


@pytest.mark.case("R9.1", "R9.3", "R9.10", capability="domain")
def test_a_refused_sync_leaves_the_last_one_standing(bench):
    room = Room(bench)
    room.write("nk add 1 mix a")
    lab = room.sync()
    room.write("nk add 2 mix a", "nk add 1 mix e")
    bench.write("odd/book.log", ruled("300101-0900 nk add 1 mix.7 a"))
    lab.refuse(SYNC, "unknown")
    lab.refuse(op("sync", folder="odd"), "invalid")
    lab.refuse(op("sync", folder="absent"), "unknown")
    lab.look("A", ul=1)
    lab.do("add", tubes=tubes("E"))
    lab.expect(SYNC)
    lab.record(*(dose("A", "mix", 10, id=name) for name in ("1", "0", "book-1", "book_1")))
    lab.look("A", ul=43)
    lab.run()


@pytest.mark.case("R9.1", "R9.7", capability="domain")
def test_a_lost_volume_erases_no_history(bench):
    room = Room(bench)
    room.write("nk add 1 mix a")
    room.close()
    lab = room.sync()
    room.write("nk add 10 mix a")
    (room.folder / "book.1").unlink()
    lab.refuse(SYNC, "unknown")
    lab.look("A", ul=1)
    lab.run()


@pytest.mark.case("R9.3", "R9.8", "R1.14", capability="domain")
def test_a_whole_plate_is_rinsed_at_the_desk_but_not_in_the_book(bench):
    room = Room(bench)
    room.write("nk in 50 s1 q:a1", "nk rinse q", "nk add 3 mix q", "nk move all q:a1 a")
    lab = room.sync()
    lab.look("Q:B2", ul=3, lots=["MIX"])
    lab.look("A", ul=50, samples=[], lots=["MIX"])
    room.write("nk in 50 s2 q")
    lab.refuse(SYNC, "unknown")
    lab.run()


@pytest.mark.case("R9.6", capability="graphs")
def test_steps_fall_among_the_entries_of_the_desk(bench):
    bench.env["TZ"] = "EAST-9"
    room = Room(bench)
    room.lab.record(
        pour("A", "a", at=NINE + 299), pour("A", "b", at=NINE + 300), dose("B", "desk", at=NINE + 300)
    )
    room.write("nk add 5 mix a ~15", "nk move 1 b c ~15", minute=20)
    lab = room.sync()
    lab.expect(op("reach", lot="MIX"), vessels=["A", "b"])
    lab.expect(op("reach", lot="desk"), vessels=["B"])
    lab.run()


@pytest.mark.case("R9.8", "F2", capability="domain")
def test_all_is_the_figure_of_the_book_and_follows_a_backdated_line(bench):
    room = Room(bench)
    room.lab.record(dose("A", "desk", 1000, at=0))
    room.write("nk in 10 s1 a", "nk move 30 a c", "nk add 40 mix a")
    room.write("nk move all a b", minute=10)
    room.sync().look("B", ul=40)
    room.write("jo add 7 salt a ~15", minute=20)
    lab = room.sync()
    lab.look("B", ul=47)
    lab.look("A", ul=980)
    lab.run()


@pytest.mark.case("R9.7", "R9.8", "R9.5", capability="parsing")
def test_closed_volumes_count_once_and_keep_their_habits_to_themselves(bench):
    room = Room(bench)
    room.write("nk call b a", "nk tip t", "nk in 50 s1 b", "nk move 10 b c")
    room.close()
    room.write("nk oops", "nk ditto d", "nk add 3 mix b", "nk move 1 p:a1 p:a2", "nk move all a q:a1")
    for _ in range(10):
        room.close()
        room.write("nk add 1 salt q:b2")
    lab = room.sync()
    for vessel, ul in (("A", 0), ("B", 3), ("C", 10), ("D", 0), ("Q:B2", 10)):
        lab.look(vessel, ul=ul)
    lab.look("Q:A1", ul=40, samples=["S1"])
    lab.look("P:A2", strays=[])
    lab.run()


@pytest.mark.case("R9.7", "R9.8", capability="graphs")
def test_a_line_backdated_into_a_closed_volume(bench):
    room = Room(bench)
    room.write("nk in 50 s1 a", "nk move all a b", "nk add 9 mix c", minute=10)
    room.close()
    room.write("nk add 5 dust a ~15", "nk move all c d ~15", minute=20)
    lab = room.sync()
    lab.look("B", ul=50, lots=["DUST"])
    lab.look("D", ul=9, lots=[])
    lab.run()


@pytest.mark.case("R9.9", capability="crash-safety")
def test_the_leavings_of_a_killed_close_are_not_history(bench):
    room = Room(bench)
    room.write("nk add 1 mix a")
    room.close()
    room.write("nk add 10 mix a")
    open_volume = (room.folder / "book.log").read_bytes()
    room.close()
    (room.folder / "book.log").rename(room.folder / "book.new")
    room.append(open_volume)
    room.write("nk add 100 mix a")
    before = {path.name: path.read_bytes() for path in room.folder.iterdir()}
    room.lab.expect(SYNC)
    room.lab.look("A", ul=111)
    room.lab.run()
    assert {path.name: path.read_bytes() for path in room.folder.iterdir()} == before


@pytest.mark.case("R9.2", "R9.4", "R9.7", "R9.8", capability="parsing")
def test_seeded_books_agree_with_the_old_sheet(bench):
    dice, room = random.Random(9), Room(bench)
    places = ["a", "b", "c", "jar", "q:a1", "q/b02", "q:a1-b2", "q:a2-b1", "q:b1-a1", "p:a1-a3"]
    for minute in range(0, 60, 2):
        if minute % 14 == 0:
            room.close()
            room.write("nk call jar d", minute=minute)
        for _ in range(5):
            one, other, n = dice.choice(places), dice.choice(places), dice.randrange(9)
            late = f" ~{dice.randint(0, minute % 14 - 1)}" if minute % 14 and n < 3 else ""
            steps = [
                f"in 90 s{n} {one}",
                f"add 0,0{n} lot{n} {one}",
                f"move 1{n} {one} {other}",
                f"move all {one} {other}",
            ]
            said = dice.choice(
                [*steps, *steps, f"rinse {one}", f"ditto {one}", "oops", "oops", "sign", f"call jar {one}"]
            )
            room.write(f"{dice.choice(['nk', 'jo', 'NKB'])} {said}{late}", minute=minute)
        lab, sheet = room.sync(), old_book.load(str(room.folder))[1]
        for vessel in ("A", "B", "C", "D", "Q:A1", "Q:B2", "P:A2"):
            tags = sorted(sheet.get(vessel, (0, ()))[1])
            lab.look(
                vessel,
                samples=[tag[2:] for tag in tags if tag[0] == "S"],
                lots=[tag[2:] for tag in tags if tag[0] == "L"],
            )
    lab.run()


@pytest.mark.case("R9.10", "R8.9", "R8.11", capability="graphs")
def test_reports_see_only_the_net_effect_of_a_sync(bench):
    room, signer = Room(bench), Signer(bench)
    room.write("nk in 50 s1 a", "nk in 50 s2 b", "jo in 50 s3 c")
    lab = room.sync()
    lab.record(*(read(name, name) for name in "ABC"))
    lab.do("recall", id="n", lot="DUST")
    lab.run()
    signer.work()
    before = reports_in(bench)
    room.write("jo oops", "jo in 60 s3 c ~5", "nk add 1 dust b")
    room.close()
    room.sync().run()
    assert reports_in(bench) == {name: before[name] for name in ("S1.json", "S3.json")}


@pytest.mark.case("R9.10", "R1.5", capability="crash-safety")
def test_a_killed_sync_leaves_the_old_book_or_the_new(bench):
    room = Room(bench)
    room.write("nk add 1 mix a", "nk add 2 mix b")
    room.sync().run()
    room.write("nk oops", "nk add 4 mix c")
    looks = [op("look", vessel=vessel) for vessel in "ABC"]
    for _ in killed_desks(room.lab, [SYNC]):
        amounts = [answer.get("ul") for answer in raw_answers(room.lab, [*looks, SYNC, *looks])]
        assert amounts[:3] in ([1, 2, 0], [1, 0, 4])
        assert amounts[4:] == [1, 0, 4]


@pytest.mark.case("R9.11", capability="bounded-resources")
def test_steps_that_have_not_changed_are_not_followed_again(bench):
    def scenario(lab, size):
        room = Room(bench, lab, f"room{size}")
        room.write("nk add 900ml buffer a", "nk move 5 a b", minute=30)
        room.sync()
        places = wells(lab, size)
        lab.record(
            fill("B", "s1"),
            *(pour("B", well) for well in places),
            *(read(f"r{n}", well) for n, well in enumerate(places)),
            wash("C"),
        )
        yield
        for turn in range(1, 25):
            room.write("nk add 1 salt d", minute=turn)
            if turn % 6 == 0:
                room.close()
            room.sync().look("D", ul=turn)

    costs_the_same(bench, scenario, 2000)
