import contextlib
import itertools
from functools import partial

import pytest
from support import Author, good, record, refusal

from testkit import race


def lines(letters):
    return "".join(f"{letter}\n" for letter in letters)


def check_merges(bench, *rows):
    """Both ways round, from the base abcde. None expects a conflict."""
    ines = Author(bench)
    for one, other, expected in rows:
        for first, second in ((one, other), (other, one)):
            base = good(ines.save("P", lines("abcde")))["edition"]
            good(ines.save("P", lines(first)))
            answer = ines.save("P", lines(second), base)
            if expected is None:
                assert refusal(answer) == (409, "conflict"), (first, second)
                assert (answer.json()["text"], answer.json()["edition"]) == (lines(first), base + 1)
            else:
                assert good(answer)["text"] == ines.text("P") == lines(expected)


@pytest.mark.case("R2.1", "R2.2", capability="contention")
def test_separate_changes_merge(bench):
    check_merges(bench, ("XYabcde", "abcZe", "XYabcZe"), ("cde", "abcdeX", "cdeX"))


@pytest.mark.case("R2.3", capability="contention")
def test_a_shared_change_is_made_once(bench):
    check_merges(bench, ("YabXcde", "abXcdZ", "YabXcdZ"), ("acde", "acdZ", "acdZ"))


@pytest.mark.case("R2.4", capability="contention")
def test_collisions(bench):
    check_merges(
        bench, ("aXde", "abYe", None), ("abXcde", "abYcde", None), ("ae", "abXcde", None), ("", "abXde", None)
    )


@pytest.mark.case("R2.5", "F2")
def test_touching_changes_merge(bench):
    check_merges(
        bench, ("aXcde", "abYde", "aXYde"), ("abXcde", "abYde", "abXYde"), ("abcXde", "abYde", "abYXde")
    )


@pytest.mark.case("R2.2")
def test_only_line_feeds_end_lines(bench):
    ines = Author(bench)
    ines.plant(A="a\rb\x0cc\u2028d\n", B="a\r\nb\nc")
    ines.plant(A="X\rb\x0cc\u2028d\n", B="X\r\nb\nc")
    assert refusal(ines.save("A", "a\rb\x0cc\u2028Y\n", 1)) == (409, "conflict")
    assert good(ines.save("B", "a\r\nb\nY", 1))["text"] == "X\r\nb\nY"


@pytest.mark.case("R2.6", capability="contention")
def test_twelve_authors_lose_nothing(bench):
    pair, letters = [Author(bench), Author(bench)], "abcdefghijklmnopqrstuvwx"
    pair[0].plant(P=lines(letters))
    edits = [lines(letters.replace(letter, letter.upper())) for letter in letters[::2]]
    answers = race(*[partial(pair[n % 2].save, "P", text, 1) for n, text in enumerate(edits)])
    assert sorted(good(answer)["edition"] for answer in answers) == list(range(2, 14))
    assert pair[1].text("P") == lines("AbCdEfGhIjKlMnOpQrStUvWx")
    assert refusal(pair[0].delete("P", 1)) == (409, "conflict")


@pytest.mark.case("R2.7", "R2.8")
def test_a_batch_is_one_edition_or_none(bench):
    ines = Author(bench)
    ines.plant(A=lines("abc"), B="b")
    ines.plant(A=lines("Xbc"))
    refused = ines.batch({"New": "n", "a_": lines("Ybc"), "Absent": None}, 1)
    assert (*refusal(refused), refused.json()["title"]) == (409, "conflict", "a_")
    assert refusal(ines.batch({"Absent": None, "n": "1", "N": "2"})) == (400, "malformed")
    assert good(ines.batch({"New": "n", "A": lines("abY"), "B": None}, 1))["edition"] == 3
    assert (ines.titles("/pages"), ines.text("A")) == (["A", "New"], lines("XbY"))


def killed_everywhere(bench, attempt, editions):
    """`attempt` creates two pages with the given titles, in that many editions."""
    watcher = Author(bench)
    for point in itertools.count(1):
        before, titles, wire = watcher.edition(), [f"A{point}", f"B{point}"], bench.tripwire()
        victim = Author(bench, tripwire=wire)
        victim.edition()
        wire.kill_at(point)
        with contextlib.suppress(OSError):
            attempt(victim, titles)
        victim.server.kill()
        state = (watcher.edition() - before, len(set(titles) & set(watcher.titles("/pages", limit=500))))
        assert state == (editions, 2) or (wire.tripped and state == (0, 0))
        if not wire.tripped:
            return


@pytest.mark.case("R2.9", capability="snapshots")
def test_a_killed_batch_shows_no_half_edition(bench):
    killed_everywhere(bench, lambda author, titles: author.batch(dict.fromkeys(titles, "x")), 1)


@pytest.mark.case("R5.8")
def test_a_killed_import_is_all_or_nothing(bench):
    killed_everywhere(
        bench, lambda author, titles: author.bring(*[record(title, 1, "x") for title in titles]), 2
    )
