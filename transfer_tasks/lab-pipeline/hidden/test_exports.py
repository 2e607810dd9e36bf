# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
import csv
import io
import random
import statistics

import pytest
from strain import killed_desks, raw_answers
from support import full_lab, op, read, serial

HEAD = "reading,signal\n"


def with_readings(bench):
    lab = full_lab(bench)
    lab.record(*(read(name, "a") for name in ("r", "q", "p")))
    return lab


def offer(lab, content):
    name = f"offered{next(serial)}.csv"
    lab.bench.write(name, content)
    return op("ingest", path=name)


def gives(lab, content, **values):
    lab.expect(offer(lab, content), readings=len(values))
    for name, value in values.items():
        lab.reading(name, value=value)


def faulty(lab, content, line, word="malformed"):
    lab.refuse(offer(lab, content), word, line=line)


def stays_small(lab):
    """Runs what is queued, against a desk that took a tiny file."""
    queued, lab.steps = lab.steps, []
    gives(lab, HEAD + "p,1", p=1)
    tiny = lab.start().wait()
    lab.verify(tiny)
    lab.steps = queued
    large = lab.start().wait()
    lab.verify(large)
    assert large.peak_memory - tiny.peak_memory <= 20 * 2**20


def scattered(count):
    return [n * 7919 % 999_983 for n in range(count)]


@pytest.fixture
def lab(bench):
    return with_readings(bench)


@pytest.mark.case("R4.1", "R4.2", "R4.9", "F7", capability="parsing")
def test_the_median_is_over_all_records_and_runs(lab):
    lab.reading("r", value=None)
    gives(
        lab, HEAD + "r,9 1\nq,  5*2   000007*002 \nr,999999 4\np,0*999999999 8*999999999 3 3", r=4, q=5, p=3
    )
    for path in ("absent.csv", "."):
        lab.refuse(op("ingest", path=path), "unknown")
    lab.run()


@pytest.mark.case("R4.3", "R4.4", capability="domain")
def test_an_old_file_offered_again_does_not_win(lab):
    gives(lab, HEAD + "r,1\nq,2\n", r=1, q=2)
    gives(lab, HEAD + "r,3\n", r=3)
    gives(lab, HEAD + "r,1\nq,2\n")
    lab.do("amend", entries=[read("r", "b", "rsv")])
    lab.reading("r", value=3)
    lab.reading("q", value=2)
    lab.run()


@pytest.mark.case("R4.3", "R4.10", "F8", capability="parsing")
def test_a_restart_discards_earlier_points_of_its_reading_alone(lab):
    gives(lab, "signal,reading,flag\n9*9,r,\n7,q,\n1 2,r,restart\n3,r,\n", r=2, q=7)
    gives(lab, "flag,reading,signal\n,r,50\nrestart,r,\n,q, \n")
    lab.reading("r", value=2)
    lab.reading("q", value=7)
    for flag in ("Restart", " restart", "no"):
        faulty(lab, f"reading,signal,flag\nr,1,{flag}\n", 2)
    lab.run()


@pytest.mark.case("R4.5", "R4.6", capability="parsing")
def test_encodings_and_line_endings(lab):
    for value, (mark, encoding) in enumerate(
        [("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be"), ("", "utf-8")]
    ):
        text = f"{mark}reading,signal,note\r\r\nr,{value},\u0a0d\u2028\x0b\x0c\x85\x1c\x00🧪\n\rq,8,"
        gives(lab, text.encode(encoding), r=value, q=8)
    gives(lab, "\n\nreading,signal")
    lab.run()


@pytest.mark.case("R4.7", "R4.8", "R4.9", capability="parsing")
def test_quoted_fields_and_other_columns(lab):
    gives(lab, 'x,"SIGNAL",,x,Reading\n"a,""b""\n\nr,1","3\r\n4\r5\n",,"""","r"\n', r=4)
    for record in ('r,1,a"b', 'r,1,"a"b', 'r,1,"a" ', 'r,1, "a"', 'r,1,"a\nb', "r,1", "r,1,,", " ", '""'):
        faulty(lab, "reading,signal,note\nq,1,\n" + record + "\n", 3)
    lab.run()


@pytest.mark.case("R4.8", "R4.11", capability="parsing")
def test_faulty_headers(lab):
    for text in (
        "",
        "\n\n",
        "\ufeff",
        "reading\nr\n",
        "reading,signal,Signal\n",
        "reading, signal\n",
        "flag,reading,signal,FLAG\n",
        "reading,ſignal\n",
    ):
        faulty(lab, text, 1)
    faulty(lab, "\r\n\rsignal,flag\n", 3)
    lab.run()


@pytest.mark.case("R4.9", "R4.11", capability="parsing")
def test_what_is_no_point(lab):
    numbers = ("1234567", "0000001", "-1", "+1", "1.0", "1_0", "٣", "1\t2", "1\xa02", '"1""2"')
    for signal in (*numbers, "1*0", "1*000", "1*", "*2", "1*2*3", "1 *2", "1*1000000000"):
        faulty(lab, f"{HEAD}r,5\nr,{signal}\n", 3)
    lab.reading("r", value=None)
    lab.run()


@pytest.mark.case("R4.5", "R4.11", capability="parsing")
def test_the_line_is_where_the_first_faulty_record_begins(lab):
    start = 'reading,signal,note\r\n\rr,"1\r\n2\r3",\n\n'
    faulty(lab, start + 'r,"1\n2\nx",\n', 7)
    faulty(lab, start.encode() + b'r,1,"\n\n\xff"\n', 7)
    faulty(lab, start.encode() + b"r,x,\n\xff\n", 7)
    faulty(lab, start.encode() + b"r,1,\r\xff", 8)
    faulty(lab, start.encode() + b"r,1,\xe2\x82", 7)
    faulty(lab, ("\ufeff" + start + "r,1,").encode("utf-16-le") + b"\x00\xd8a\x00", 7)
    faulty(lab, ("\ufeff" + start).encode("utf-16-be") + b"\x00", 7)
    lab.run()


@pytest.mark.case("R4.11", "R4.12", capability="parsing")
def test_a_file_for_an_unknown_reading_can_be_offered_again(lab):
    text = HEAD + "r,5\nlate,6\n"
    faulty(lab, text + "r,x\n", 3, "unknown")
    faulty(lab, text, 3, "unknown")
    lab.do("strike", ids=["q"])
    for name in ("q", "", "r "):
        faulty(lab, f"{HEAD}{name},\n", 2, "unknown")
    lab.reading("r", value=None)
    lab.record(read("late", "b"))
    gives(lab, text, r=5, late=6)
    lab.run()


@pytest.mark.case("R4.5", "R4.6", "R4.7", "R4.11", capability="parsing")
def test_pairs_of_characters_straddle_any_block(lab):
    # Each repeated unit has an odd length, so some boundary of any power of two falls inside each pair.
    note = '"' + '""\r\né.' * 70_000 + '"'
    text = f'note,signal,reading\r\n{note},"{"12*34".ljust(7) * 20_000}99",r\r\n'
    gives(lab, text, r=12)
    faulty(lab, text + ",x,r", 70_003)
    faulty(
        lab,
        ("\ufeff" + 'note,signal,reading\n"' + "🧪\r\n." * 40_000 + '",1,r\n,x,r').encode("utf-16-be"),
        40_003,
    )
    lab.run()


@pytest.mark.case("R4.2", "R4.7", "R4.10", "F7", "F8", capability="parsing")
def test_seeded_files_from_an_ordinary_writer(lab):
    for seed in range(25):
        dice, text, points = random.Random(seed), io.StringIO(), {}
        columns = dice.sample(["reading", "signal", "flag", "note"], 4)
        writer = csv.DictWriter(text, columns, quoting=dice.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]))
        writer.writeheader()
        for _ in range(12):
            name, flag = dice.choice("rqp"), dice.choice(["", "", "", "restart"])
            runs = [
                (dice.randrange(dice.choice([5, 3000, 10**6])), dice.randint(1, 3))
                for _ in range(dice.randrange(5))
            ]
            signal = dice.choice([" ", "\r\n"]).join(f"{p}*{n}".removesuffix("*1") for p, n in runs)
            writer.writerow(
                {"reading": name, "signal": signal, "flag": flag, "note": "".join(dice.choices('a,"\n', k=4))}
            )
            points[name] = ([] if flag else points.get(name, [])) + [p for p, n in runs for _ in range(n)]
        gives(
            lab,
            text.getvalue(),
            **{name: statistics.median_low(kept) for name, kept in points.items() if kept},
        )
    lab.run()


@pytest.mark.case("R4.2", "R4.13", capability="bounded-resources")
def test_one_signal_is_most_of_the_file_and_comes_before_its_reading(lab):
    lab.run()
    points = scattered(800_001)
    gives(lab, "signal,reading\n" + " ".join(map(str, points)) + ",r\n", r=statistics.median(points))
    stays_small(lab)


@pytest.mark.case("R4.6", "R4.13", capability="bounded-resources")
def test_many_readings_interleaved_on_lines_that_end_in_cr(lab):
    lab.record(*(read(f"w{n}", "a") for n in range(40)))
    lab.run()
    signals = [" ".join(str(point) for point in range(start, 999_000, 3_996)) for start in range(75)]
    records = "".join(f"w{n},{signal},{'x' * 6000}\r" for signal in signals for n in range(40))
    lab.expect(offer(lab, "reading,signal,image\r" + records), readings=40)
    lab.reading("w7", value=124 * 3_996 + 74)
    stays_small(lab)


@pytest.mark.case("R4.8", "R4.13", capability="bounded-resources")
def test_huge_fields_that_are_ignored(lab):
    lab.run()
    filler = "A" * 24_000_000
    gives(lab, f'reading,{filler},signal\nr,"{filler}",7\n', r=7)
    stays_small(lab)


@pytest.mark.case("R4.11", "R4.12", "R4.13", capability="bounded-resources")
def test_huge_fields_that_are_faulty(lab):
    lab.run()
    filler = "7" * 24_000_000
    faulty(lab, f"{HEAD}r,{filler}\n", 2)
    faulty(lab, f"{HEAD}{filler},1\n", 2, "unknown")
    faulty(lab, f'reading,signal,flag\nr,1,\nr,1,"{filler}', 3)
    stays_small(lab)


@pytest.mark.case("R4.4", "R4.14", capability="crash-safety")
def test_a_killed_ingest_is_not_remembered_without_its_values(lab):
    lab.run()
    request, asked = offer(lab, HEAD + "r,1\nq,2\n"), [op("reading", id=name) for name in "rq"]
    for _ in killed_desks(lab, [request]):
        r, q, again, *after = raw_answers(lab, [*asked, request, *asked])
        assert (r["value"], q["value"], again["readings"]) in ((None, None, 2), (1, 2, 0))
        assert [answer["value"] for answer in after] == [1, 2]
