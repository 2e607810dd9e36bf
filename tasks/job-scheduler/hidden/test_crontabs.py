import pytest
from support import jan7


def load(s, *lines, ending="\n"):
    answer = s.do("import", text=ending.join(lines))
    return answer["defined"], [(bad["line"], bad["why"]) for bad in answer["rejected"]]


def shown(s, job):
    answer = s.do("show", job=job)
    return [answer[field] for field in ("when", "zone", "command", "needs")]


@pytest.mark.case("R6.1", "R6.2", "R6.3", "R6.4")
def test_an_untidy_crontab(s):
    lines = ["\ufeff#JOB : First", "MAILTO=ops", " 0\t3  * * MON  N=1 run.sh  --x=y # why ", ""]
    lines += ["CRON_TZ = 'Asia/Tokyo'", "# job: wrong", "#job:second", "#0 1 * * * off.sh", "@Weekly\tw.sh"]
    lines += [
        "# after: FIRST,",
        "# job: third",
        'CRON_TZ="UTC"',
        "\t# After: second  first",
        "@monthly m.sh a",
    ]
    assert load(s, *lines, ending="\r\n") == (["first", "second", "third"], [])
    assert shown(s, "first") == ["0 3 * * MON", "UTC", "N=1 run.sh  --x=y # why", []]
    assert shown(s, "second") == ["0 0 * * 0", "Asia/Tokyo", "w.sh", []]
    assert shown(s, "third") == ["0 0 1 * *", "UTC", "m.sh a", ["first", "second"]]


@pytest.mark.case("R6.4", "R6.5")
def test_bad_entries_use_up_their_comments(s):
    lines = [
        "# job: a",
        "# after: ghost",
        "@reboot x",
        "@daily x",
        "# job: A",
        "@daily x",
        "# job: b",
        "0 1 * * *",
    ]
    lines += ["# job: two words", "oops", "# job: c", "@daily x", "CRON_TZ=Nowhere/City"]
    lines += ["# job: d", "@daily x", "# job: e", "0 0 31 2 * x"]
    bad = "bad-schedule"
    expected = [
        (3, bad),
        (4, "unnamed"),
        (6, "duplicate"),
        (8, bad),
        (10, "unnamed"),
        (15, "bad-zone"),
        (17, bad),
    ]
    assert load(s, *lines) == (["c"], expected)


@pytest.mark.case("R6.6", capability="graphs")
def test_cycles_are_told_apart_from_what_hangs_off_them(s):
    after = {"top": "base", "a": "b", "b": "a mid", "mid": "c", "c": "d ghost", "d": "c", "me": "me"}
    after |= {"far": "near", "near": "ghost base", "base": "old"}
    s.define("old")
    defined, rejected = load(
        s, *(f"# job: {job}\n# after: {needs}\n@daily x" for job, needs in after.items())
    )
    assert defined == ["base", "top"]
    reasons = ["cycle", "cycle", "orphan", "cycle", "cycle", "cycle", "orphan", "orphan"]
    assert rejected == list(zip(range(6, 30, 3), reasons, strict=True))
    assert s.refusal("show", job="far") == "no-job"


@pytest.mark.case("R6.5", "F5", "R6.7")
def test_existing_jobs_are_kept_and_can_be_needed(s):
    s.define("old", "0 * * * *")
    s.clock.set(jan7("10:30"))
    lines = ["# job: old", "# after: new", "@daily other.sh", "# job: new", "# after: old", "@hourly new.sh"]
    assert load(s, *lines) == (["new"], [(3, "exists")])
    assert shown(s, "old") == ["0 * * * *", "UTC", "old.sh", []]
    s.clock.set(jan7("11:00"))
    assert (s.runs("new", "due"), s.runs("new", "state")) == ([jan7("11:00")], ["blocked"])
    s.work("old", "old", "new")
