import random
import shutil

import pytest
from support import Script


def sharing_a_note(bench, *others):
    s = Script(bench, "ann", *others)
    s("ann add t b")
    s("ann tag ann-1 wet")
    s.send("ann", *others)
    return s


@pytest.mark.case("R2.1", "R2.2", "R2.3", "R2.6", capability="ordering")
def test_old_and_relayed_packets_undo_nothing(bench):
    with sharing_a_note(bench, "bo", "cy") as s:
        s("ann add doomed ''")
        s("ann pack stale")
        s("ann delete ann-2")
        s("ann edit ann-1 title a")
        s("bo edit ann-1 body c")
        s("bo untag ann-1 wet")
        s.send("ann", "bo")
        s.send("bo", "cy")
        s("cy unpack stale")
        s("cy show ann-1", title="a", body="c", tags=[], disputed={})
        s("cy list", ids=["ann-1"])
        s("cy unpack nowhere", error="no-file")
        s("cy pack no/such/folder", error="no-file")


@pytest.mark.case("R2.3", "R2.4", capability="ordering")
def test_many_edits_do_not_outvote_one(bench):
    with sharing_a_note(bench, "bo", "cy") as s:
        for title in ("x", "y", "alpha"):
            s(f"ann edit ann-1 title {title}")
        s("bo edit ann-1 title Zeta")
        s("bo edit ann-1 body same")
        s("cy edit ann-1 body same")
        s.meet("cy", "ann", "bo")
        for book in ("ann", "bo", "cy"):
            s(f"{book} show ann-1", title="Zeta", body="same", disputed={"title": ["Zeta", "alpha"]})


@pytest.mark.case("R2.5", "R2.3", capability="ordering")
def test_settling_covers_only_the_values_that_were_there(bench):
    with sharing_a_note(bench, "bo", "cy") as s:
        for book in ("ann", "bo", "cy"):
            s(f"{book} edit ann-1 body {book}")
        s.meet("ann", "bo")
        s("ann edit ann-1 body ann")
        s("ann show ann-1", disputed={})
        s("bo edit ann-1 body neither")
        s.meet("cy", "ann", "bo")
        s("bo show ann-1", disputed={"body": ["ann", "cy", "neither"]})


@pytest.mark.case("R2.3", "R2.4", capability="ordering")
def test_an_equal_value_that_was_not_seen_survives(bench):
    with sharing_a_note(bench, "bo") as s:
        s("ann edit ann-1 title same")
        s("bo edit ann-1 title same")
        s("ann edit ann-1 title other")
        s.meet("ann", "bo")
        s("bo show ann-1", disputed={"title": ["other", "same"]})


@pytest.mark.case("R2.6", "F1", capability="ordering")
def test_an_unseen_change_outlives_a_deletion(bench):
    with sharing_a_note(bench, "bo", "cy") as s:
        s("ann edit ann-1 body last")
        s("ann delete ann-1")
        s("cy delete ann-1")
        s("bo untag ann-1 wet")
        s.send("ann", "bo")
        s("bo show ann-1", title="t", body="last", tags=[])
        s.send("cy", "ann")
        s("ann list", ids=[])
        s.send("bo", "ann")
        s("ann delete ann-1")
        s.meet("ann", "bo", "cy")
        s("bo list", ids=[])


@pytest.mark.case("R2.7", "F2", capability="ordering")
def test_an_unseen_tagging_outlives_an_untag(bench):
    with sharing_a_note(bench, "bo") as s:
        s("bo tag ann-1 wet")
        s("ann untag ann-1 wet")
        s.meet("ann", "bo")
        s("ann show ann-1", tags=["wet"])
        s("ann untag ann-1 wet")
        s.send("ann", "bo")
        s("bo show ann-1", tags=[])


@pytest.mark.case("R2.8")
def test_damaged_packets_give_nothing(bench):
    with Script(bench, "ann", "bo") as s:
        for n in range(6):
            s(f"ann add title{n}", "abcdefgh" * 30)
        s("ann pack whole")
    whole = (bench.files / "whole").read_bytes()
    places = [len(whole) * n // 7 for n in range(1, 7)]
    damaged = [whole[:at] for at in [0, *places, whole.rfind(b"\n", 0, -1) + 1]]
    damaged += [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in places]
    with Script(bench) as s:
        for n, content in enumerate([*damaged, b"[]", b"{}"]):
            bench.write(f"bad{n}", content)
            s(f"bo unpack bad{n}", error="bad-packet")
        s("bo list", ids=[])


@pytest.mark.case("R2.9", capability="crash-safety")
def test_a_pack_killed_anywhere_leaves_a_whole_packet(bench, killed_copies):
    with Script(bench, "ann") as s:
        s("ann add first ''")
        s("ann pack earlier")
        s("ann add second ''")
    earlier = (bench.files / "earlier").read_bytes()
    copies = killed_copies(
        "ann", "pack", "{}.packet", prepare=lambda name: bench.write(f"{name}.packet", earlier)
    )
    with Script(bench) as s:
        for copy in copies:
            if copy == copies[-1] or (bench.files / f"{copy}.packet").read_bytes() != earlier:
                s(f"r{copy} init bo")
                s(f"r{copy} unpack {copy}.packet")
                s(f"r{copy} list", ids=["ann-1", "ann-2"])


@pytest.mark.case("R1.9", "R3.3", capability="crash-safety")
def test_an_unpack_killed_anywhere_is_whole_or_absent(bench, killed_copies):
    with Script(bench, "ann", "bo") as s:
        for n in range(3):
            s(f"ann add t{n} ''")
        s.send("ann", "bo", only="ann:3-3")
        s("ann pack rest ann:1-2")
    copies = killed_copies("bo", "unpack", "rest")
    with Script(bench) as s:
        seen = [(s(f"{copy} status"), s(f"{copy} list")) for copy in copies]
        for copy in copies:
            s(f"{copy} unpack rest")
            s(f"{copy} status", seen={"ann": 3}, held=0)
    assert {(status["held"], len(listed["ids"])) for status, listed in seen} <= {(1, 0), (0, 3)}


@pytest.mark.case("R3.3", "R3.1", "R3.5", capability="ordering")
def test_a_change_waits_for_what_its_author_had_seen(bench):
    with sharing_a_note(bench, "bo", "cy") as s:
        s("ann add unrelated ''")
        s.send("ann", "bo")
        s("bo edit ann-1 title corrected")
        s.send("bo", "cy", only="bo:1-1")
        s("cy show ann-1", title="t")
        s("cy status", seen={"ann": 2}, held=1, wanted=["ann:3-3"])
        s.send("ann", "cy", only="ann:3-999999999")
        s("cy show ann-1", title="corrected", disputed={})
        s("cy status", seen={"ann": 3, "bo": 1}, held=0, wanted=[])


@pytest.mark.case("R3.4", "R3.3", capability="ordering")
def test_held_changes_are_passed_on_but_not_seen(bench):
    with sharing_a_note(bench, "bo", "cy") as s:
        s("ann tag ann-1 acid")
        s("ann edit ann-1 title hers")
        s.send("ann", "bo", only="ann:4-4")
        s("bo edit ann-1 title his")
    with Script(bench) as s:
        s.send("bo", "cy")
        s("cy status", seen={"ann": 2, "bo": 1}, held=1)
        s.send("ann", "cy", only="ann:3-3")
        s("cy show ann-1", tags=["acid", "wet"], disputed={"title": ["hers", "his"]})


@pytest.mark.case("R3.5", "R3.2", capability="ordering")
def test_wanted_lists_exactly_the_gaps(bench):
    with Script(bench, "ann", "bo", "cy") as s:
        for n in range(12):
            s(f"bo add t{n} ''")
        s.send("bo", "ann")
        s("ann tag bo-1 wet")
        s("ann tag bo-2 wet")
        s.send("ann", "cy", only="bo:1-1 bo:4-4 bo:10-10 bo:4-5 dee:1-5")
        s("cy status", seen={"bo": 1}, held=3, wanted=["bo:2-3", "bo:6-9"])
        s.send("ann", "cy", only="ann:2-2 bo:4-4")
        s("cy status", held=4, wanted=["ann:1-1", "bo:2-3", "bo:6-9", "bo:11-12"])
        for bad in ("bo:0-1", "bo:3", "bo"):
            s(f"ann pack stick {bad}", error="usage")


@pytest.mark.case("R3.2")
def test_a_thin_packet_is_thin(bench):
    with Script(bench, "ann") as s:
        s("ann add t", random.Random(1).randbytes(100_000).hex())
        s("ann edit ann-1 body short")
        s("ann tag ann-1 wet")
        s("ann pack thick ann:1-1")
        s("ann pack thin ann:2-3")
    assert (bench.files / "thin").stat().st_size * 3 < (bench.files / "thick").stat().st_size


@pytest.mark.case("R3.6", capability="ordering")
def test_a_restored_laptop_carries_on_its_numbers(bench):
    with sharing_a_note(bench, "bo") as s:
        s("ann add gone ''")
        s("ann delete ann-2")
        s.send("ann", "bo")
        s("spare init ann")
        s.send("bo", "spare")
        s("spare add fresh ''", id="ann-3")
        s.send("spare", "bo")
        s("bo status", seen={"ann": 5})
        s("bo list", ids=["ann-1", "ann-3"])


@pytest.mark.case("R3.7", "R1.2")
def test_a_fork_is_refused_whole(bench):
    with sharing_a_note(bench, "bo", "cy"):
        pass
    shutil.copytree(bench.data / "ann", bench.data / "backup", symlinks=True)
    with Script(bench) as s:
        for book in ("ann", "backup"):
            s(f"{book} tag ann-1 {book}")
            s(f"{book} edit ann-1 body {book}")
        s.send("ann", "bo", only="ann:4-4")
        s("cy add innocent ''")
        s.send("cy", "backup")
        s("backup pack stick")
        s("bo unpack stick", error="forked")
        s("ann unpack stick", error="forked")
        s("bo status", seen={"ann": 2}, held=1)


@pytest.mark.case("R3.8", "F3", capability="ordering")
def test_a_laptop_that_knows_it_is_behind_waits(bench):
    with sharing_a_note(bench, "bo") as s:
        s("bo tag ann-1 acid")
        for book, only in (("spare", "ann:2-2"), ("other", "bo:1-1")):
            s(f"{book} init ann")
            s.send("bo", book, only=only)
            s(f"{book} add early ''", error="behind")
        s.send("bo", "spare", only="ann:1-1")
        s("spare add now ''", id="ann-2")


@pytest.mark.case("R2.2", "R3.3", "R4.5", capability="ordering")
def test_a_random_season_comes_out_the_same_in_any_order(bench):
    dice, people = random.Random(5), ["ann", "bo", "cy"]
    with Script(bench, *people, "late") as s:
        ids = [f"{book}-{n}" for book in people for n in (1, 2)]
        for book in people * 2:
            s(f"{book} add {book} ''")
        s.meet(*people)
        verbs = ["edit {} title t{n}", "edit {} body b{n}", "tag {} k{n}", "untag {} k{n}"] * 3
        for _ in range(45):
            book, other = dice.sample(people, 2)
            command = dice.choice([*verbs, "delete {}", "join {} {}"]).format(
                *dice.sample(ids, 2), n=dice.randrange(3)
            )
            s(f"{book} {command}", error=...)
            if dice.random() < 0.2:
                s.send(book, other)
        s.meet(*people)
        pieces = [f"{book}:{n}-{n + 2}" for book in people for n in range(1, 30, 2)]
        for piece in dice.sample(pieces, len(pieces)):
            s.send("bo", "late", only=piece)
        s("late status", held=0)
        views = [[s(f"{book} show {key}", error=...) for key in ids] for book in [*people, "late"]]
    named = ("error", "id", "title", "body", "tags", "disputed", "aliases")
    first, *others = ([[note.get(field) for field in named] for note in view] for view in views)
    assert others == [first] * 3 and any(note.get("title") for note in views[0])
