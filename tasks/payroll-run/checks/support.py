"""Feeds instructions to the program. The clock starts on 7 January 2030, so 2029 is over."""

import json
from datetime import date, timedelta

# At 60.00 an hour, a regular minute costs 1.00.
ANA = ["hire ana America/Chicago", "rate ana 2020-01-01 60"]
W1, W2, W3, W4, W5 = (str(date(2029, 10, 1) + timedelta(weeks=n)) for n in range(5))


def shift(day, hours, id=None, who="ana", department="ward"):
    """`day` is a date, or a day of October 2029. `hours` is like "22:00-06:00", which ends next day."""
    first = date(2029, 10, day) if isinstance(day, int) else date.fromisoformat(day)
    start, end = hours.split("-")
    last = first + timedelta(days=end <= start)
    return f"shift {id or f'{who}-{first}-{start[:2]}'} {who} {department} {first}T{start} {last}T{end}"


def fits(got, wanted):
    """Objects may have further fields, except those that map names to amounts."""
    if isinstance(wanted, dict):
        return isinstance(got, dict) and all(
            key in got
            and (
                got[key] == value if key in ("departments", "charges", "transfers") else fits(got[key], value)
            )
            for key, value in wanted.items()
        )
    if isinstance(wanted, list):
        return isinstance(got, list) and len(got) == len(wanted) and all(map(fits, got, wanted))
    return got == wanted


def feed(bench, *steps):
    """One run of the program. A step is an instruction, or one paired with its error word or answer."""
    pairs = [step if isinstance(step, tuple) else (step, {}) for step in steps]
    result = bench.run(stdin="".join(f"{line}\n" for line, _ in pairs))
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert len(answers) == len(pairs), result
    for (line, wanted), got in zip(pairs, answers, strict=True):
        right = (
            got.get("error") == wanted
            if isinstance(wanted, str)
            else "error" not in got and fits(got, wanted)
        )
        assert right, f"{line}: expected {wanted}, got {got}"
    assert result.code == any(isinstance(wanted, str) for _, wanted in pairs), result
    return answers


def week(monday, who="ana", **wanted):
    return f"week {who} {monday}", wanted


def run(monday, **slip):  # from stage 3
    """For a payroll of one."""
    return f"run {monday}", {"slips": [slip]}


def back(*pairs):  # from stage 3
    return [{"week": monday, "amount": amount} for monday, amount in pairs]


def minutes(regular=0, overtime=0, double=0, night=0):  # from stage 2
    counts = {"regular": regular, "overtime": overtime, "double": double, "night": night}
    return {line: {"minutes": count} for line, count in counts.items()}
