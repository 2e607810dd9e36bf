# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""A paper as a short string: a character for each candidate, and a bar between readings.

The characters rise in the order of the draw, and `str.lstrip` finds a paper's holder at C speed.
"""

BAR = "|"
FIRST_MARK = ord("0")


def mark_at(place: int) -> str:
    return chr(FIRST_MARK + place)


def place_of(mark: str) -> int:
    return ord(mark) - FIRST_MARK


def ranking_of(paper: str) -> str:
    return paper.partition(BAR)[0]


def readings_of(paper: str) -> list[str]:
    return paper.split(BAR)


def ranking_sql(column: str) -> str:
    return f"substr({column}, 1, instr({column} || '{BAR}', '{BAR}') - 1)"
