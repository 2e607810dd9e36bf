# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
import json

import pytest
from hall import Hall, refused

SIXTY = [f"c{n}" for n in range(60)]


def early(bench, **boxes):
    return Hall(bench, revisions=False).open(**boxes)


def bad_at(hall, *files):
    """Each file's content, and its first bad line. Afterwards nothing has changed."""
    for number, (content, line) in enumerate(files):
        hall.bench.write(f"bad{number}", content)
        hall.queue(refused(f"load ward bad{number}", "malformed", line=line))
    hall.do("boxes ward")


def reads_as(hall, content, **boxes):
    name = hall.scan(**boxes)
    hall.bench.write(name, content)
    hall.do(f"load ward {name}", "boxes ward", *(f"papers ward {box}" for box in boxes))


@pytest.mark.case("R1.1", "R1.4", "R1.6")
def test_single_commands_answer_on_one_line_with_an_exit_code(bench):
    missing = bench.run("boxes", "ward")
    assert (missing.code, missing.json()["error"]) == (1, "unknown")
    made = bench.run("contest", "ward", 1, "ivy", "bo")
    assert (made.code, made.json()["contest"], len(made.stdout.splitlines())) == (0, "ward", 1)
    assert bench.run().json()["error"] == "usage"


@pytest.mark.case("R1.2", "R1.3", "R1.20", capability="parsing")
def test_words_of_the_wrong_form_are_usage(bench):
    hall = early(bench, pier=["ivy"] * 9)
    wrong = [
        "tot ward",
        "boxes",
        "boxes ward pier",
        "boxes Ward",
        "boxes ward --limit 5",
        "papers ward 9pier",
    ]
    options = ["--limit", "--limit 0", "--limit 1001", "--limit 2 --limit 2", "--after -1", "--after +1"]
    options += ["--after 1_0", "--after ٣", "--after 0000000001", "--lim 2", "--limit=2", "--limit 2 extra"]
    wrong += [f"papers ward pier {option}" for option in options] + [f"papers ward {'p' * 33}"]
    hall.do(*(refused(line, "usage") for line in wrong), "papers ward pier --limit 02 --after 007")


@pytest.mark.case("R1.5", capability="parsing")
def test_a_batch_skips_empty_lines_and_outlasts_refusals(bench):
    result = bench.run("batch", stdin="\nboxes ward\nbatch\n\ncontest ward 1 ivy\nboxes ward")
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.code == 0
    assert [answer.get("error") for answer in answers] == ["unknown", "usage", None, None]


@pytest.mark.case("R1.6", "R1.7", "R1.2")
def test_a_contest_is_set_up_once_and_within_limits(bench):
    hall = early(bench)
    wrong = ["0 ivy", "7 ivy", "1", "1 ivy ivy", f"1 extra {' '.join(SIXTY)}"]
    hall.queue(*(refused(f"contest other {words}", "usage") for words in wrong))
    hall.queue("contest ward 2 ivy bo kit al", "contest ward 1 ivy bo kit al", "contest ward 2 bo ivy kit al")
    hall.do("boxes other", f"contest other 6 {' '.join(SIXTY)}", "boxes other")


@pytest.mark.case("R1.4", "R1.16")
def test_contests_are_apart_and_files_must_exist(bench):
    hall = early(bench, pier=["ivy", "bo"])
    hall.queue("contest other 1 bo ivy", f"load other {hall.scan(pier=['bo'])}", "load ward nothing.txt")
    hall.do("load ward data", "papers ward pier", "papers other pier", f"load third {hall.scan(pier=[])}")


@pytest.mark.case("R1.8", "R1.9", "R1.11", capability="parsing")
def test_marks_endings_tabs_and_comments_are_read_through(bench):
    content = "\ufeff\t box  pier#é\r\n\r\n#\n 010:\tivy \t bo# kit\n2: -\r\nend 02\nbox quay\n2: al\nend 1"
    reads_as(early(bench), content, pier={10: "ivy bo", 2: "-"}, quay={2: "al"})


@pytest.mark.case("R1.8", "R1.9", "R1.15", capability="parsing")
def test_other_breaks_and_spaces_are_neither(bench):
    hall = early(bench)
    odd = "\r\x0b\x0c\x1c\x85\xa0\u2028"
    bad_at(hall, *((f"box pier\n1: ivy{mark}bo\nend 1\n", 2) for mark in odd), (f"#{odd}x\nend 0\n", 2))
    reads_as(hall, f"box pier # {odd}1: kit\n1: ivy\nend 1\n", pier=["ivy"])


@pytest.mark.case("R1.8", "R1.15", capability="parsing")
def test_bytes_that_are_not_text_are_found_on_their_own_line(bench):
    bad_at(
        early(bench, quay=["al"]),
        (b"box pier\n1: ivy # caf\xe9\nend 1\n", 2),
        (b"box pier\n1: nobody\n2: ivy # \xff\nend 2\n", 2),
        (b"box pier\nend 0\n\xef\xbb\xbfbox dock\nend 0\n", 3),
        (b"box pier\nend 0\n# \xc3", 3),
    )


@pytest.mark.case("R1.8", capability="parsing")
def test_the_longest_line_is_measured_in_bytes_without_its_ending(bench):
    hall, full = early(bench), "1: ivy #" + "é" * 1996
    bad_at(hall, (f"box pier\n{full}x\nend 1\n", 2), (f"box pier\nend 0\n{' ' * 4001}", 3))
    reads_as(hall, f"box pier\r\n{full}\r\nend 1\r\n", pier=["ivy"])


@pytest.mark.case("R1.10", "R1.15", "R1.16", capability="parsing")
def test_boxes_must_open_and_close_properly(bench):
    good = "box pier\n1: ivy\nend 1\n"
    endings = [("1: bo\n", 4), ("end 0\n", 4), ("box pier\nend 0\n", 4), ("box a\nbox b\nend 0\n", 5)]
    endings += [("box a\n1: bo\nend 2\n", 6), ("box a\nend\n", 5), ("box a b\n", 4), ("box A\nend 0\n", 4)]
    bad_at(early(bench, pier=["al", "al"]), *((good + ending, line) for ending, line in endings))


@pytest.mark.case("R1.10", "R1.15", capability="parsing")
def test_a_file_that_stops_short_is_bad_one_past_its_end(bench):
    short = [("", 1), ("# nothing\n\n", 3), ("box a\n1: bo\n", 3), ("box a\n1: bo", 3), ("box a\n\n#\n", 4)]
    bad_at(early(bench), *short)


@pytest.mark.case("R1.11", "R1.12", "R1.14", capability="parsing")
def test_bad_papers_are_located(bench):
    papers = [
        "0: ivy",
        "1 : ivy",
        "1:ivy",
        "1:",
        "1000000000: ivy",
        "²: ivy",
        "1: - ivy",
        "1: ivy -",
        "1: Ivy",
    ]
    papers += ["1: ivy=", "1: =ivy", "1: ivy==bo", "1: ivy=bo nobody", "1: ivy = bo", "1: ivy=-"]
    bad_at(early(bench), *((f"box pier\n5: bo\n{paper}\nend 2\n", 3) for paper in papers))


@pytest.mark.case("R1.11", "R1.15", capability="parsing")
def test_a_repeated_serial_is_reported_before_a_later_fault(bench):
    many = "".join(f"{serial}: ivy\n" for serial in range(1500, 0, -1))
    bad_at(
        early(bench),
        ("box a\n7: ivy\n8: bo\n007: ivy\n9: nobody\nend 4\n", 4),
        (f"box a\n{many}3: bo\n1400: bo\nend 9\n", 1502),
        (f"box a\n{many}1499: bo\n", 1502),
    )


@pytest.mark.case("R1.13", "F1", capability="parsing")
def test_a_second_mention_is_passed_over(bench):
    (page,) = early(bench, pier=["ivy bo ivy kit", "al al"]).do("papers ward pier")
    assert page["papers"][0]["ranking"] == ["ivy", "bo", "kit"]


@pytest.mark.case("R1.14", "F2", capability="parsing")
def test_a_ranking_stops_at_equal_numbers(bench):
    (page,) = early(bench, pier=["ivy bo=kit al", "bo=kit=al ivy", "ivy ivy=bo al"]).do("papers ward pier")
    assert [paper["ranking"] for paper in page["papers"]] == [["ivy"], [], ["ivy"]]


@pytest.mark.case("R1.10", "R1.12", capability="parsing")
def test_candidates_and_boxes_may_be_named_like_keywords(bench):
    hall = Hall(bench, revisions=False).open(1, ["end", "box", "a-"], end=["end box", "a- end"], box=["box"])
    hall.do("boxes ward", "papers ward end")


@pytest.mark.case("R1.17", "R1.18")
def test_a_new_scan_replaces_its_boxes_whole(bench):
    hall = early(bench, pier=["ivy", "bo", "-"], quay=["al"], dock=["kit"])
    hall.do("boxes ward", hall.load(pier={2: "kit", 9: "-"}, quay=[]), "boxes ward", "papers ward pier")


@pytest.mark.case("R1.19", "R1.20", "F3")
def test_pages_run_in_order_of_serial(bench):
    hall = early(bench, pier={serial * 7 % 211: "ivy" for serial in range(1, 151)} | {999999999: "bo"})
    options = ["", " --limit 151", " --limit 150", " --after 200 --limit 1000", " --after 999999999"]
    hall.do(*(f"papers ward pier{option}" for option in options), "papers ward nowhere")
