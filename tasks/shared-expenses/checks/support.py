"""The treasurer's side of kitty."""

CHOIR = "person ana ben cy dee"
DAY = "2030-03-01"


def succeeded(result):
    assert result.code == 0, result
    return result.json()


def located(result):
    assert result.code == 1, result
    return [(error["line"], error["column"], error["code"]) for error in result.json()["errors"]]


def post(bench, *lines):
    return succeeded(bench.run("post", "-", stdin="\n".join(lines) + "\n"))


def refused(bench, *lines):
    """In a faulty line, ‸ marks the column and the code follows ` !! `. Neither is sent."""
    expected, sent = [], []
    for number, line in enumerate(lines, 1):
        text, _, code = line.partition(" !! ")
        if code:
            expected.append((number, text.index("‸") + 1, code))
        sent.append(text.replace("‸", ""))
    got = located(bench.run("post", "-", stdin="\n".join(sent) + "\n"))
    assert got == expected, f"expected {expected}, got {got}"


def run_import(bench, content):  # from stage 5
    return bench.run("import", bench.write("export.csv", content).name)


def imported(bench, content, added, known=0):  # from stage 5
    report = succeeded(run_import(bench, content))
    assert (report["added"], report["known"]) == (added, known), report
    return report


def brief(table):
    """A table of people as `ana 1.00, ben -1.00`, without its zeros."""
    return ", ".join(f"{name} {figure}" for name, figure in sorted(table.items()) if figure.strip("0."))


def sides(entry):
    """`paid / owed`"""
    return f"{brief(entry['paid'])} / {brief(entry['owed'])}"
