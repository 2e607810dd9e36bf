import pytest
from support import Script


def on_desk(bench, book="ann"):
    files = (bench.data / book / "desk").glob("*.txt")
    return {file.stem: file.read_bytes().decode() for file in files if file.is_file() and file.name[0] != "."}


def put(bench, name, content, book="ann"):
    bench.write(f"data/{book}/desk/{name}", content)


def laid_out(bench, *bodies):
    """A script that starts with those notes on Ann's desk, and in Bo's notebook."""
    s = Script(bench, "ann", "bo")
    for body in bodies:
        s("ann add t", body)
    s("ann desk")
    s.send("ann", "bo")
    return s


@pytest.mark.case("R6.1", "R6.2", "R6.6", "F5")
def test_stale_and_vanished_files_are_not_changes(bench):
    with laid_out(bench, "one", "two", "three", "é\r\nx") as s:
        s("bo edit ann-1 body newer")
        s("bo delete ann-2")
        s.send("bo", "ann")
    assert on_desk(bench) == {"ann-1": "one", "ann-2": "two", "ann-3": "three", "ann-4": "é\r\nx"}
    (bench.data / "ann/desk/ann-3.txt").unlink()
    put(bench, "ann-1.txt", "one")
    with Script(bench) as s:
        s("ann desk")
        s("ann status", seen={"ann": 4, "bo": 2})
    assert on_desk(bench) == {"ann-1": "newer", "ann-3": "three", "ann-4": "é\r\nx"}


@pytest.mark.case("R6.3", "R6.2", capability="ordering")
def test_a_file_edit_replaces_only_what_was_in_the_file(bench):
    with laid_out(bench, "one", "two", "three") as s:
        s("ann edit ann-2 body a")
        s("bo edit ann-2 body rival")
        s.send("bo", "ann")
        s("ann desk")
        s("bo edit ann-1 body later")
        s.send("bo", "ann")
    for n in (1, 2, 3):
        put(bench, f"ann-{n}.txt", "mine")
    with Script(bench) as s:
        s("ann desk")
        s("ann desk")
        s.send("ann", "bo")
        s("bo show ann-1", disputed={"body": ["later", "mine"]})
        s("bo show ann-2", disputed={"body": ["mine", "rival"]})
        s("bo show ann-3", body="mine", disputed={})
        s("bo status", seen={"ann": 7, "bo": 2})
    assert on_desk(bench)["ann-1"] == "later"


@pytest.mark.case("R6.3", "R6.1", "F1", capability="ordering")
def test_a_file_edit_outlives_a_deletion_and_follows_a_join(bench):
    with laid_out(bench, "one", "two", "three") as s:
        s("bo join ann-1 ann-2")
        s("bo delete ann-3")
        s.send("bo", "ann")
    put(bench, "ann-2.txt", "second")
    put(bench, "ann-3.txt", "third")
    with Script(bench) as s:
        s("ann desk")
        s("ann show ann-1", disputed={"body": ["one", "second"]})
    assert on_desk(bench) == {"ann-1": "one", "ann-3": "third"}


@pytest.mark.case("R6.4", "R6.5")
def test_new_files_become_notes(bench):
    with Script(bench, "ann", "bo"):
        pass
    others = ["photo.jpg", ".hidden.txt", "folder.txt/inner.txt"]
    for name in ["moss bank.txt", "moss.txt", *others]:
        put(bench, name, name)
    put(bench, "a.txt", "fine", "bo")
    put(bench, "z.txt", b"\xe9", "bo")
    with Script(bench) as s:
        s("ann desk")
        s("ann show ann-1", title="moss")
        s("bo desk", error="bad-text")
        s("bo list", ids=[])
    assert on_desk(bench) == {"ann-1": "moss.txt", "ann-2": "moss bank.txt"}
    assert [(bench.data / "ann/desk" / name).read_text() for name in others] == others
    assert (bench.data / "bo/desk/a.txt").read_text() == "fine"


@pytest.mark.case("R6.7", capability="crash-safety")
def test_a_desk_killed_anywhere_neither_loses_nor_invents(bench, killed_copies):
    with laid_out(bench, "one", "two") as s:
        s("bo edit ann-1 body newer")
        s.send("bo", "ann")
    put(bench, "ann-2.txt", "mine")
    put(bench, "idea.txt", "fresh")
    copies = killed_copies("ann", "desk")
    final = {"ann-1": "newer", "ann-2": "mine", "ann-3": "fresh"}
    with Script(bench) as s:
        for copy in copies:
            assert on_desk(bench, copy).items() <= {*final.items(), ("ann-1", "one"), ("idea", "fresh")}
            s(f"{copy} desk")
            s(f"{copy} status", seen={"ann": 4, "bo": 1})
            for key, body in final.items():
                s(f"{copy} show {key}", body=body, disputed={})
    assert all(on_desk(bench, copy) == final for copy in copies)


@pytest.mark.case("R6.8", capability="crash-safety")
def test_an_edit_made_after_the_kill_is_kept(bench, killed_copies):
    with laid_out(bench, "one") as s:
        s("ann edit ann-1 body newer")
    copies = killed_copies("ann", "desk")
    with Script(bench) as s:
        shown = []
        for copy in copies:
            put(bench, "ann-1.txt", "afterwards", copy)
            s(f"{copy} desk")
            shown.append(s(f"{copy} show ann-1"))
    assert all("afterwards" in note["disputed"].get("body", [note["body"]]) for note in shown)
