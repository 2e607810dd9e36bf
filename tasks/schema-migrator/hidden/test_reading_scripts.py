import pytest
from support import START, Site, verdict


def outlines(site):
    return [(script["up"], script["down"]) for script in site.run("check")["scripts"]]


def problems(site, *sources):
    for version, source in enumerate(sources, 8):
        site.write(f"{version}_x.sql", source)
    found = site.run("check", "syntax")["problems"]
    assert [problem["file"] for problem in found] == [f"{8 + n}_x.sql" for n in range(len(sources))]
    return [(problem["kind"], problem["line"], problem["column"]) for problem in found]


@pytest.mark.case("R2.1", "R2.2", capability="parsing")
def test_semicolons_hide_in_quotes_and_comments(bench):
    site = Site(bench)
    up = """CREATE TABLE t1 ("a;""b", [c;'d], `e;--`);;  -- it's; a comment
/* one; /* two ' */ INSERT INTO trail VALUES ('it''s; -- /* \\'); INSERT INTO trail
VALUES (6/2 - -1) /* ; */ ;
;
INSERT INTO trail VALUES ('last')"""
    site.script(1, up, "-- nothing to do;")
    [script] = verdict(bench.run("check", "--dir", "sql"))["scripts"]
    assert (script["version"], script["up"], script["down"]) == (1, [2, 3, 3, 6], [])
    site.run("up")
    assert site.trail() == ["it's; -- /* \\", 4, "last"]
    assert site.sql("SELECT name FROM pragma_table_info('t1')") == ['a;"b', "c;'d", "e;--"]


@pytest.mark.case("R2.3", capability="parsing")
def test_a_trigger_is_one_statement_whatever_ends_inside_it(bench):
    site = Site(bench)
    up = """CREATE TABLE t1 (x, "trigger", begin_at);
create /* for now */ temp trigger noted after insert on t1 begin
  insert into trail select case when new.x then 'yes' else 'no' end;
  insert into trail values ('; END;'); -- end;
end;
INSERT INTO t1 (x) SELECT CASE WHEN 1 THEN 1 END;
CREATE TRIGGER other AFTER DELETE ON t1 BEGIN SELECT 1; END"""
    site.script(1, up, "DROP TRIGGER other; DROP TABLE t1;")
    assert outlines(site) == [([2, 3, 7, 8], [10, 10])]
    site.run("up")
    assert site.trail() == ["yes", "; END;"]


@pytest.mark.case("R2.4", capability="parsing")
def test_what_only_looks_like_a_directive_is_not_one(bench):
    site = Site(bench)
    source = "-- by ann@example.com\n  --@up \nINSERT INTO trail VALUES ('\n-- @down\n'); -- @down\n"
    site.write("1_x.sql", source + "/*\n-- @nonsense\n*/ SELECT 1\n\t--   @down\nSELECT 2")
    assert outlines(site) == [([3, 8], [10])]
    site.run("up")
    assert site.trail() == ["\n-- @down\n"]


@pytest.mark.case("R2.5", capability="parsing")
def test_files_from_windows_and_odd_line_breaks(bench):
    site = Site(bench)
    site.write("1_x.sql", "\ufeff-- @up\r\nINSERT INTO trail VALUES ('é\r\n\r\u2028\f  x');\r\nSELECT 1;\r\n")
    assert outlines(site) == [([2, 4], None)]
    site.run("up")
    assert site.trail() == ["é\n\r\u2028\f  x"]


@pytest.mark.case("R2.6", "R2.5", capability="parsing")
def test_unclosed_things_are_located_by_character(bench):
    assert problems(
        Site(bench),
        "-- @up\nSELECT 'é😀', 'it''s;\n-- @down\n",
        "-- @up\r\n\r\n\tSELECT [a;",
        "-- @up\nSELECT 1; /*/ SELECT 2;",
        "-- @up\n CREATE TRIGGER a AFTER INSERT ON t BEGIN SELECT CASE WHEN 1 THEN 2 END;\n-- @down\n",
        "-- @up\nSELECT 'é".encode() + b"\xe9';",
    ) == [*(("unterminated", *at) for at in ((2, 14), (3, 9), (2, 11), (2, 2))), ("encoding", 2, 10)]


@pytest.mark.case("R2.6", capability="parsing")
def test_misplaced_things_are_located_and_stop_every_script(bench):
    site = Site(bench).simple(1)
    assert problems(
        site,
        "\ufeff SELECT 1;\n-- @up\n",
        "\n-- only a comment\n",
        "-- @up\n  -- @donw\n",
        "-- @up\n-- @down\n-- @down\n",
        "\n-- @up now\n",
        "-- @up\nSELECT 'COMMIT'; /**/ commit;\nBEGIN;",
        "-- @up\n-- @down\nEnd",
    ) == [
        ("outside", 1, 2),
        *(("directive", *at) for at in ((1, 1), (2, 3), (3, 1), (2, 1))),
        ("transaction", 2, 23),
        ("transaction", 3, 1),
    ]
    site.run("up --to 1", "syntax")
    assert site.trail() == []


@pytest.mark.case("R2.8", "F2", capability="parsing")
def test_a_reformatted_script_is_not_an_edited_one(bench):
    site = Site(bench)
    pairs = [
        ("SELECT 1+2,'a' AS x;", "SELECT /* sum */ 1 + 2 ,\n\t'a' AS x -- done"),
        ("select 1 as x;", "SELECT 1 AS X;;"),
        ("SELECT 'a b';", "SELECT 'a  b';"),
        ("SELECT 1 AS [a];", "SELECT 1 AS [A];"),
        ("SELECT '-- a';", "SELECT '-- b';"),
        ("SELECT 1 ab;", "SELECT 1 a b;"),
    ]
    files = [site.script(n, before) for n, (before, _) in enumerate(pairs, 1)]
    site.run("up")
    for n, (file, (_, after)) in enumerate(zip(files, pairs, strict=True), 1):
        site.script(n, after, "SELECT 0;").rename(file.with_name(f"0{n}_renamed.sql"))
    site.simple(7).run("up", "edited", versions=[3, 4, 5, 6])
    assert site.trail() == []


@pytest.mark.case("R2.9", "R2.8")
def test_resealing_accepts_an_edit_without_running_it(bench):
    site = Site(bench).simple(1)
    site.run("up")
    bench.clock.advance(hours=1)
    site.simple(2).script(1, "INSERT INTO trail VALUES ('edited');")
    assert site.states() == {1: "edited", 2: "pending"}
    site.run("reseal --version 1")
    site.run("up", applied=[2])
    assert (site.trail(), site.run("status")["scripts"][0]["at"]) == ([1, 2], START)
