"""Who has which role, worked out from the owner downwards."""

from functools import cached_property
from typing import Any, NamedTuple

from drive.facts import Facts

ROLES = ["none", "viewer", "editor", "manager"]
VIEWER, EDITOR, MANAGER = 1, 2, 3


class Standing(NamedTuple):
    """On one item."""

    owner: str
    levels: dict[str, int]  # of suspended users, only the owner is here
    lineage: tuple[str, ...]  # from the drive down to the item


class Rights:
    """Good for as long as the facts do not change."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self._known: dict[str, Standing] = {}

    @cached_property
    def groups(self) -> dict[str, list[str]]:
        return {f"group:{name}": members for name, _, members in self.facts.every("group")}

    @cached_property
    def suspended(self) -> set[str]:
        return {name for name, _, user in self.facts.every("user") if user["suspended"]}

    def users_in(self, principal: str) -> set[str]:
        reached, frontier = {principal}, {principal}
        while frontier:
            frontier = {member for group in frontier for member in self.groups.get(group, ())} - reached
            reached |= frontier
        return {member.removeprefix("user:") for member in reached if member.startswith("user:")}

    def route(self, user: str, group: str) -> list[str] | None:
        listed_by: dict[str, list[str]] = {}
        for name in sorted(self.groups):
            for member in self.groups[name]:
                listed_by.setdefault(member, []).append(name)
        came_from, queue = {f"user:{user}": ""}, [f"user:{user}"]
        for member in queue:
            fresh = [name for name in listed_by.get(member, ()) if name not in came_from]
            came_from.update(dict.fromkeys(fresh, member))
            queue += fresh
        step, path = f"group:{group}", []
        while came_from.get(step):
            path.append(step.removeprefix("group:"))
            step = came_from[step]
        return path[::-1] or None

    def is_active(self, grant: dict[str, Any], levels: dict[str, int]) -> bool:
        begun = grant["starts"] is None or grant["starts"] <= self.facts.moment
        over = grant["ends"] is not None and grant["ends"] <= self.facts.moment
        return begun and not over and levels.get(grant["by"]) == MANAGER

    def standing(self, id: str) -> Standing | None:
        """None if the item, or a folder above it, does not exist."""
        descent, above = [], id
        while above and above not in self._known:
            if (item := self.facts.get("item", above)) is None:
                return None
            descent.append(item)
            above = item["parent"]
        for item in reversed(descent):
            self._known[item["id"]] = self._derive(item)
        return self._known.get(id)

    def _derive(self, item: dict[str, Any]) -> Standing:
        above = self._known.get(item["parent"]) or Standing(item["creator"], {item["creator"]: MANAGER}, ())
        levels = {user: n for user, n in above.levels.items() if n == MANAGER or not item["sealed"]}
        # Starting from nothing and only adding is what keeps circles of grants out.
        waiting = list(self.facts.parts("grant", item["id"]).values())
        while ready := [grant for grant in waiting if self.is_active(grant, levels)]:
            for grant in ready:
                waiting.remove(grant)
                for user in self.users_in(grant["to"]) - self.suspended:
                    levels[user] = max(levels.get(user, 0), ROLES.index(grant["role"]))
        return Standing(above.owner, levels, (*above.lineage, item["id"]))

    def level(self, user: str, id: str) -> int:
        standing = self.standing(id)
        return standing.levels.get(user, 0) if standing and user not in self.suspended else 0
