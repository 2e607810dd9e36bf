# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""The order of service that priorities and agreements make."""

Standing = tuple[int, int]
Deferrals = frozenset[tuple[str, str]]  # (right, the right that it stands behind)


def standings(priorities: dict[str, int], deferrals: Deferrals) -> dict[str, Standing]:
    ahead: dict[str, list[str]] = {}
    for right, other in deferrals:
        ahead.setdefault(right, []).append(other)
    reach = {right: _reachable(right, ahead) for right in ahead}
    standing: dict[str, Standing] = {right: (priority, 0) for right, priority in priorities.items()}
    # A right reaches more than any that it stands behind outside its ring, so those are settled first.
    for right in sorted(ahead, key=lambda name: len(reach[name])):
        ring = {other for other in reach[right] if right in reach.get(other, ())}
        floors = [(priorities[member], 0) for member in ring]
        for other in {other for member in ring for other in ahead[member]} - ring:
            floors.append((standing[other][0], standing[other][1] + 1))
        standing[right] = max(floors)
    return standing


def ranks(priorities: dict[str, int], deferrals: Deferrals) -> list[list[str]]:
    """Most senior first, and by id within each."""
    standing = standings(priorities, deferrals)
    grouped: dict[Standing, list[str]] = {}
    for right in sorted(standing):
        grouped.setdefault(standing[right], []).append(right)
    return [grouped[place] for place in sorted(grouped)]


def _reachable(start: str, ahead: dict[str, list[str]]) -> set[str]:
    seen = frontier = {start}
    while frontier := {other for right in frontier for other in ahead.get(right, ())} - seen:
        seen = seen | frontier
    return seen
