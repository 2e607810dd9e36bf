"""Works out values on demand.

A goal is a generator that yields the goals that it needs, and is sent their results. So chains are not
limited by Python's stack, each goal is met once, and a goal that is needed while it is open is a cycle.
"""

from collections.abc import Callable, Generator
from typing import Any

from strata.layers import Assigned, Block, Extended, Inherited, Node, Removed
from strata.model import Constant, Fault, Items, Reference, Spot, Template

Goal = tuple[Callable[[Any], "Steps"], Node]
Steps = Generator[Goal, Any, Any]


def references_held(node: Node) -> list[Reference]:
    held = node.through if isinstance(node, Inherited) else node
    held = held.expression if isinstance(held, Assigned) else held
    return [held] if isinstance(held, Reference) else []


class Solver:
    def __init__(self, top: Block) -> None:
        self.top = top
        self._met: dict[
            tuple[str, int], tuple[Node, Any]
        ] = {}  # the node is kept so that its id stays its own

    def solve(self, method: Callable[[Any], Steps], node: Node) -> Any:
        waiting: dict[tuple[str, int], tuple[Node, Steps]] = {}
        while True:
            label = method.__name__, id(node)
            if label in waiting:
                loop = list(waiting.values())[list(waiting).index(label) :]
                culprits = [reference for member, _ in loop for reference in references_held(member)]
                raise Fault("cycle", culprits[0].spot, keys=sorted({".".join(one.owner) for one in culprits}))
            result = None
            if label in self._met:
                result = self._met[label][1]
            else:
                waiting[label] = node, method(node)
            while waiting:
                try:
                    method, node = next(reversed(waiting.values()))[1].send(result)
                    break
                except StopIteration as finished:
                    label, (subject, _) = waiting.popitem()
                    result = finished.value
                    self._met[label] = subject, result
            else:
                return result

    def target(self, reference: Reference) -> Steps:
        start = len(reference.owner) - reference.dots if reference.dots else 0
        node: Node = self.top
        for name in reference.owner[:start] + reference.names:
            members = yield self.members, node
            if start < 0 or name not in (members or {}):
                raise Fault("missing", reference.spot)
            node = members[name]
        return node

    def members(self, node: Node) -> Steps:
        """The unevaluated members of a block, or None for anything else."""
        if isinstance(node, Block):
            merged = {} if node.base is None else dict((yield self.members, node.base) or {})
            for name, own in node.members.items():
                below = merged.pop(name, None)
                if isinstance(own, Block | Extended) and own.base is None and below is not None:
                    merged[name] = own._replace(base=below)
                elif not isinstance(own, Removed):
                    merged[name] = own
            return merged
        if isinstance(node, Inherited):
            original, through = node
        elif isinstance(node, Assigned) and isinstance(node.expression, Reference):
            original, through = (yield self.target, node.expression), node
        else:
            return None
        found = yield self.members, original
        return found and {name: Inherited(member, through) for name, member in found.items()}

    def value(self, node: Node) -> Steps:
        if isinstance(node, Constant):
            return node.value
        if isinstance(node, Assigned | Inherited):
            return (yield self.value, node[0])
        if isinstance(node, Reference):
            return (yield self.value, (yield self.target, node))
        if isinstance(node, Template):
            return (yield from self._filled_in(node))
        if isinstance(node, Block):
            table = {}
            for name, member in (yield self.members, node).items():
                table[name] = yield self.value, member
            return table
        items = []
        if isinstance(node, Items):
            for item in node.items:
                items.append((yield self.value, item))
        elif isinstance(node, Extended):
            blamed = [(node.base or Removed(), node.additions[0]), *((one, one) for one in node.additions)]
            for part, statement in blamed:
                if not isinstance(more := (yield self.value, part), list):
                    raise Fault("type", statement.spot)
                items += more
        return items  # what was removed is an empty list to a later +=

    def _filled_in(self, template: Template) -> Steps:
        text = ""
        for part in template.parts:
            if isinstance(part, str):
                text += part
            elif isinstance(found := (yield self.value, part), str | int):
                text += str(found).lower() if isinstance(found, bool) else str(found)
            else:
                raise Fault("type", part.spot)
        return text

    def sources(self, start: Node) -> set[Spot]:
        spots, seen, frontier = set(), {id(start)}, [start]
        for node in frontier:
            if isinstance(node, Assigned | Inherited):
                spots.add(node.spot if isinstance(node, Assigned) else node.through.spot)
            for part in self._made_from(node):
                if id(part) not in seen:
                    seen.add(id(part))
                    frontier.append(part)
        return spots

    def _made_from(self, node: Node) -> list[Node]:
        if isinstance(node, Assigned | Inherited):
            return [node[0]]
        if isinstance(node, Reference):
            return [self.solve(self.target, node)]
        if isinstance(node, Block):
            return list(self.solve(self.members, node).values())
        if isinstance(node, Extended):
            return [*node.additions, node.base or Removed()]
        if isinstance(node, Template | Items):
            return [part for part in node[0] if not isinstance(part, str)]
        return []
