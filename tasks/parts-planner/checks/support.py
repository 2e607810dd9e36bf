"""Running many commands in one process. The clock starts on 2030-01-07."""

import json


def run(bench, *scripts):
    """Every answer. Commands are divided by semicolons or line breaks."""
    commands = [line.strip() for line in "\n".join(scripts).replace(";", "\n").split("\n") if line.strip()]
    result = bench.run("-", stdin="\n".join(commands) + "\n")
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert (result.code, len(answers)) == (0, len(commands)), result
    return answers


def ask(bench, setup, *questions):
    """The answers to the questions, after commands that must all be accepted."""
    answers = run(bench, setup, *questions)
    count = len(answers) - len(questions)
    assert not [answer for answer in answers[:count] if "error" in answer]
    return answers[count:]


def parts(codes, unit="ea"):
    return "".join(f"part {code} {unit}\n" for code in codes.split())


def pick(key, answers):
    """That key of each answer, or the word of a refusal."""
    return [answer.get("error") or answer[key] for answer in answers]


def table(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]
