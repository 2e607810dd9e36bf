import pytest
from support import Script


def revision(bench, rev, title="t", body="b", headers=""):
    """Writes record 1 to a file named r<rev>."""
    bench.write(f"r{rev}", f"No: 1\nRev: {rev}\nTitle: {title}\n{headers}\n{body}\n.\n")


@pytest.mark.case("R5.1", "R5.2", "R5.3", capability="migration")
def test_thirty_years_of_formats(bench):
    early = "\r\nNO:007\r\nsubject:  Dryas \u2013 scree \r\n\t by the cairn\r\nPrinter: LPT1\r\n"
    early += "Keys: Rosaceae; Base  Rich,,check?\r\n\r\n..5 m\r\n\r\nNo: 8\r\n..\r\n.\r\n"
    bench.write("early", early.encode("cp1252") + b"\x1aNo: 9\r\nTitle: junk\r\n\r\n.\r\n")
    bench.write("late", "\ufeffNo: 10\nTitle: Lé: x\nRev: 02\n\na\x0cb\u2028c\n.\n\nNo: 11\nTitle: bare\n\n.")
    with Script(bench, "ann") as s:
        s("ann adopt early", taken=1, damaged=0)
        s("ann adopt late", taken=2, damaged=0)
        s(
            "ann show old-7",
            title="Dryas \u2013 scree by the cairn",
            body=".5 m\n\nNo: 8\n.",
            tags=["base-rich", "rosaceae"],
        )
        s("ann show old-10", title="Lé: x", body="a\x0cb\u2028c")
        s("ann show old-11", body="")


@pytest.mark.case("R5.4", "R5.6", capability="migration")
def test_damaged_records_and_repeats(bench):
    heads = [
        "No: 1\nRev: 10\nTitle: ten",
        "No: 01\nRev: 9\nTitle: nine",
        "No: ??\nTitle: x",
        "No: 2\nTitle: ",
    ]
    heads += ["No: 3\nRev: x\nTitle: x", "Title: x"]
    bench.write("file", "".join(f"{head}\n\n.\n" for head in heads) + "No: 1\nRev: 11\nTitle: torn\n\nhal")
    with Script(bench, "ann") as s:
        s("ann adopt file", taken=1, damaged=5)
        before = s("ann status")
        s("ann adopt file", taken=0, damaged=5)
        after = s("ann status")
        s("ann list", ids=["old-1"])
        s("ann show old-1", title="ten", disputed={})
    assert before["seen"] == after["seen"]


@pytest.mark.case("R5.5", capability="migration")
def test_two_adoptions_are_one_note(bench):
    revision(bench, 1, headers="Keys: wet\n")
    with Script(bench, "ann", "bo") as s:
        s("ann adopt r1")
        s("ann edit old-1 title ours")
        s("ann untag old-1 wet")
        s("bo adopt r1", taken=1)
        s.meet("ann", "bo")
        s("bo list", ids=["old-1"])
        s("bo show old-1", title="ours", body="b", tags=[], disputed={})
        s("bo add mine ''", id="bo-1")


@pytest.mark.case("R5.6", capability="migration")
def test_the_highest_revision_wins_whoever_adopted_it(bench):
    for rev in (1, 2, 3):
        revision(bench, rev, f"t{rev}", headers=f"Keys: k{rev}\n")
    with Script(bench, "ann", "bo") as s:
        s("ann adopt r3")
        s("bo adopt r1")
        s("bo adopt r2", taken=1)
        s.meet("ann", "bo")
        s("bo adopt r3", taken=0)
        for book in ("ann", "bo"):
            s(f"{book} adopt r2", taken=0)
            s(f"{book} show old-1", title="t3", tags=["k3"], disputed={})


@pytest.mark.case("R5.7", capability="migration")
def test_only_what_is_new_in_a_revision_meets_our_changes(bench):
    revision(bench, 1, headers="Keys: wet, acid\n")
    revision(bench, 2, body="his", headers="Keys: wet, scree\n")
    revision(bench, 3)
    with Script(bench, "ann") as s:
        s("ann adopt r1")
        for change in ("edit old-1 title ours", "edit old-1 body ours", "untag old-1 wet", "tag old-1 acid"):
            s(f"ann {change}")
        s("ann adopt r2")
        s("ann show old-1", title="ours", tags=["acid", "scree"], disputed={"body": ["his", "ours"]})
        s("ann adopt r3")
        s("ann show old-1", body="ours", tags=["acid"], disputed={})


@pytest.mark.case("R5.8", capability="migration")
def test_our_deletion_holds_until_a_higher_revision(bench):
    for rev in (1, 2, 3):
        revision(bench, rev)
    with Script(bench, "ann", "bo", "cy") as s:
        s("ann adopt r2")
        s("ann delete old-1")
        s("bo adopt r2")
        s("cy adopt r1")
        s.meet("ann", "bo", "cy")
        s("ann adopt r2", taken=0)
        s("bo list", ids=[])
        s("bo adopt r3")
        s("bo show old-1", title="t", body="b")


@pytest.mark.case("R5.8", "F4", capability="migration")
def test_gone_spares_a_note_that_we_changed(bench):
    revision(bench, 1)
    revision(bench, 2, "twice", headers="GONE: Yes\n")
    with Script(bench, "ann", "bo") as s:
        s("ann adopt r1")
        s("ann tag old-1 keep")
        s("bo adopt r1")
        s("bo adopt r2", taken=1)
        s("bo list", ids=[])
        s("ann adopt r2")
        s.meet("ann", "bo")
        s("bo show old-1", title="twice", tags=["keep"])
        s("bo delete old-1")
        s("bo list", ids=[])


@pytest.mark.case("R5.5", "R5.6", "R4.3", capability="migration")
def test_revisions_reach_a_joined_note(bench):
    revision(bench, 1, "first")
    revision(bench, 2, "second")
    with Script(bench, "pia") as s:
        s("pia add first b")
        s("pia adopt r1")
        s("pia join pia-1 old-1")
        s("pia adopt r2", taken=1)
        s("pia show pia-1", id="old-1", disputed={"title": ["first", "second"]})


@pytest.mark.case("R5.9", capability="migration")
def test_the_terminal_gets_its_own_format(bench):
    revision(bench, 1, body="")
    with Script(bench, "ann") as s:
        s("ann adopt r1")
        s("ann add", "Lé \u2013 \u03b2", ".\n.5\x0cm\n")
        s("ann tag ann-1 wet")
        s("ann tag ann-1 acid")
        s("ann add gone ''")
        s("ann delete ann-2")
        s("ann export out")
    ours = b"Ref: ann-1\nTitle: L\xe9 \x96 ?\nKeys: acid; wet\n\n..\n..5\x0cm\n\n.\n"
    assert (bench.files / "out").read_bytes() == (ours + b"Ref: old-1\nTitle: t\n\n.\n").replace(
        b"\n", b"\r\n"
    )


@pytest.mark.case("R5.9", "R2.9", capability="crash-safety")
def test_an_export_killed_anywhere_leaves_a_whole_file(bench, killed_copies):
    with Script(bench, "ann") as s:
        s("ann add t ''")
    copies = killed_copies(
        "ann", "export", "{}.txt", prepare=lambda name: bench.write(f"{name}.txt", "earlier")
    )
    left = {(bench.files / f"{copy}.txt").read_bytes() for copy in copies}
    assert left - {b"earlier"} == {b"Ref: ann-1\r\nTitle: t\r\n\r\n.\r\n"}
