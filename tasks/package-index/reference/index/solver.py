"""Choosing versions, ordering them, and seeing what leans on what."""

from index.notation import Problem, matches
from index.shelf import Release, Shelf

Picks = dict[str, Release]


def resolve(shelf: Shelf, wanted: dict[str, str], keep: dict[str, str]) -> Picks:
    picks: Picks = {}

    def candidates(name: str) -> list[Release]:
        fitting = [
            r for r in shelf.releases(name).values() if name not in wanted or matches(wanted[name], r.version)
        ]
        kept = [release for release in fitting if release.version == keep.get(name)]
        return kept + [
            release for release in reversed(fitting) if release.yanked is None and release not in kept
        ]

    def objector(release: Release) -> str | None:
        """The earliest pick that cannot stand beside this one."""
        for other in picks.values():
            if release.name in other.requires and not matches(other.requires[release.name], release.version):
                return other.name
            if other.name in release.requires and not matches(release.requires[other.name], other.version):
                return other.name
        return None

    def extend() -> set[str] | None:
        """None once solved; otherwise the picks to blame. Changing any other pick cannot help."""
        name = min(
            set(wanted).union(*(pick.requires for pick in picks.values())) - picks.keys(), default=None
        )
        if name is None:
            return None
        blame = set() if name in wanted else {next(p.name for p in picks.values() if name in p.requires)}
        for release in candidates(name):
            picks[name] = release
            rival = objector(release)
            culprits = {name, rival} if rival else extend()
            if culprits is None:
                return None
            del picks[name]
            if name not in culprits:
                return culprits
            blame |= culprits - {name}
        return blame

    if extend() is not None:
        raise Problem(422, "there is no solution")
    return picks


def install_order(picks: Picks) -> list[list[str]]:
    reach = {name: {name, *pick.requires} for name, pick in picks.items()}
    for via in reach:
        for reached in reach.values():
            if via in reached:
                reached |= reach[via]
    groups = {name: {other for other in reach[name] if name in reach[other]} for name in reach}
    waiting, order = set(picks), []
    while waiting:
        ready = min(name for name in waiting if reach[name] & waiting == groups[name])
        order.append(sorted(groups[ready]))
        waiting -= groups[ready]
    return order


def _prune(shelf: Shelf, standing: dict[str, list[str]]) -> list[tuple[str, str]]:
    """Take unsupported releases out of `standing` until none is left, and say which they were."""
    fallen: list[tuple[str, str]] = []
    while falling := [
        (name, version)
        for name, versions in standing.items()
        for version in versions
        if not all(
            any(matches(range_, offered) for offered in standing.get(needed, ()))
            for needed, range_ in shelf.release(name, version).requires.items()
        )
    ]:
        fallen += falling
        for name, version in falling:
            standing[name].remove(version)
    return fallen


def stranded_without(shelf: Shelf, release: Release) -> list[tuple[str, str]]:
    standing = {name: shelf.usable(name) for name in shelf.names()}
    _prune(shelf, standing)
    standing[release.name] = [version for version in standing[release.name] if version != release.version]
    return _prune(shelf, standing)
