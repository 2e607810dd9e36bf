import pytest
from support import Script


def one_note_each(bench, *devices):
    s = Script(bench, *devices)
    for device in devices:
        s(f"{device} add {device} same")
        s(f"{device} tag {device}-1 wet")
    s.meet(*devices)
    return s


@pytest.mark.case("R4.1", "R4.2", "R4.3")
def test_a_joined_note_acts_as_one(bench):
    with one_note_each(bench, "ann", "bo") as s:
        s("bo tag bo-1 acid")
        s("bo join bo-1 cy-1", error="no-note")
        s("bo join bo-1 ann-1")
        s("bo join ann-1 bo-1", error="same-note")
        s("bo list acid", ids=["ann-1"])
        s(
            "bo show bo-1",
            id="ann-1",
            aliases=["bo-1"],
            tags=["acid", "wet"],
            disputed={"title": ["ann", "bo"]},
        )
        s("bo edit bo-1 title both")
        s("bo untag ann-1 wet")
        s("bo show ann-1", title="both", tags=["acid"], disputed={})
        s("bo delete bo-1")
        s.send("bo", "ann")
        s("ann list", ids=[])


@pytest.mark.case("R4.4", capability="ordering")
def test_changes_unaware_of_a_join_keep_to_their_own_half(bench):
    with one_note_each(bench, "ann", "bo") as s:
        s("ann join ann-1 bo-1")
        s("bo edit bo-1 title new")
        s("bo untag bo-1 wet")
        s.meet("ann", "bo")
        for book in ("ann", "bo"):
            s(f"{book} show ann-1", tags=["wet"], disputed={"title": ["ann", "new"]})


@pytest.mark.case("R4.5", "R4.2", capability="ordering")
def test_joins_made_apart_chain_up(bench):
    with one_note_each(bench, "ann", "bo", "cy", "dee") as s:
        s("ann join ann-1 bo-1")
        s("cy join cy-1 dee-1")
        s("cy edit cy-1 title cd")
        s("bo join bo-1 cy-1")
        s.meet("dee", "ann", "cy", "bo")
        for book in ("ann", "dee"):
            s(f"{book} list", ids=["ann-1"])
            s(
                f"{book} show dee-1",
                aliases=["bo-1", "cy-1", "dee-1"],
                disputed={"title": ["ann", "bo", "cd"]},
            )


@pytest.mark.case("R4.5", capability="ordering")
def test_joins_in_a_ring(bench):
    with one_note_each(bench, "ann", "bo", "cy") as s:
        for book, other in [("ann", "bo"), ("bo", "cy"), ("cy", "ann"), ("bo", "ann")]:
            s(f"{book} join {book}-1 {other}-1")
        s.meet("ann", "bo", "cy")
        s("cy show cy-1", id="ann-1", aliases=["bo-1", "cy-1"], body="same")


@pytest.mark.case("R4.1", "R4.4", "F1", capability="ordering")
def test_deleting_the_duplicate_while_another_joins_it(bench):
    with one_note_each(bench, "ann", "bo", "cy") as s:
        s("bo delete bo-1")
        s("bo delete ann-1")
        s("ann join ann-1 bo-1")
        s.send("ann", "bo")
        s("bo show bo-1", id="ann-1", disputed={"title": ["ann", "bo"]})
        s("bo delete ann-1")
        s("cy tag bo-1 late")
        s.meet("bo", "cy")
        s("cy show ann-1", aliases=["bo-1"], tags=["late", "wet"])
