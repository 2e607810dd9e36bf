"""Who sits where. Nothing here changes a visit."""

from maitre.records import Venue, Visit

MOST_MOVES = 2
Arrangement = list[tuple[Visit, list[str]]]


def suitable(venue: Venue, visit: Visit) -> list[list[str]]:
    """Best first."""
    ranked = sorted(venue["tables"] + venue["joins"], key=lambda s: (len(s["tables"]) > 1, s["max"]))
    choices = [seating["tables"] for seating in ranked if seating["min"] <= visit["party"] <= seating["max"]]
    return [tables for tables in choices if not visit["fixed"] or tables == visit["tables"]]


def arrange(venue: Venue, newcomer: Visit, seated: list[Visit], now: int) -> Arrangement | None:
    """The tables for the newcomer and for the fewest others that must move."""
    turn = venue["turn"] * 60

    def together(one: Visit, other: Visit) -> bool:
        return one["starts"] < other["ends"] + turn and other["starts"] < one["ends"] + turn

    def seat(standing: list[Visit], done: Arrangement, moves: int) -> Arrangement | None:
        if not standing:
            return done
        visit, *behind = standing
        lifted = {id(other) for other in standing} | {id(other) for other, _ in done}
        neighbours = [other for other in seated if id(other) not in lifted and together(visit, other)]
        promised = {table for other, tables in done if together(visit, other) for table in tables}
        for tables in filter(promised.isdisjoint, suitable(venue, visit)):
            in_the_way = [other for other in neighbours if set(tables) & set(other["tables"])]
            if len(in_the_way) > moves or any(o["fixed"] or o["starts"] <= now for o in in_the_way):
                continue
            if whole := seat(behind + in_the_way, [*done, (visit, tables)], moves - len(in_the_way)):
                return whole
        return None

    return next(filter(None, (seat([newcomer], [], moves) for moves in range(MOST_MOVES + 1))), None)
