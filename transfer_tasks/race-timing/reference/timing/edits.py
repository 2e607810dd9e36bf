# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""The fewest sign commands that turn one list of rows into another."""

from timing.fields import Json

Row = list[int]  # bib, time


def worth_keeping(shown: list[Row], wanted: list[Row]) -> set[int]:
    """The bibs that stay on the sign. A row that stays saves two commands, or one if it is retimed."""
    targets = {bib: (index, time) for index, (bib, time) in enumerate(wanted)}
    chains: list[tuple[int, int, tuple[int, ...]]] = [(0, -1, ())]  # saving, last target, bibs
    for bib, time in shown:
        if bib in targets:
            index, new_time = targets[bib]
            saving, _, bibs = max(chain for chain in chains if chain[1] < index)
            chains.append((saving + (2 if time == new_time else 1), index, (*bibs, bib)))
    return set(max(chains)[2])


def plan(shown: list[Row], wanted: list[Row]) -> list[Json]:
    """Deletions come first, so that the sign is never too full and never shows a bib twice."""
    kept = worth_keeping(shown, wanted)
    times = {row[0]: row[1] for row in shown}
    commands: list[Json] = [
        {"op": "delete", "at": index} for index in reversed(range(len(shown))) if shown[index][0] not in kept
    ]
    for index, (bib, time) in enumerate(wanted):
        if bib not in kept:
            commands.append({"op": "insert", "at": index, "bib": bib, "time": time})
        elif time != times[bib]:
            commands.append({"op": "retime", "at": index, "time": time})
    return commands


def after(shown: list[Row], commands: list[Json]) -> list[Row]:
    rows = list(shown)
    for command in commands:
        index = command["at"]
        if command["op"] == "delete":
            del rows[index]
        elif command["op"] == "insert":
            rows.insert(index, [command["bib"], command["time"]])
        else:
            rows[index] = [rows[index][0], command["time"]]
    return rows
