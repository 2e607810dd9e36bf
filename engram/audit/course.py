"""The course of a whole program: its loops and operations, in the order in which they first run.

A rewrite changes functions, classes, containers and output, and seldom this order.
"""

from collections.abc import Container

from rapidfuzz.distance import Indel

from engram.audit.scores import Agreement
from engram.audit.tree import Node, descend

MOST_STEPS = 20_000  # aligning two courses takes quadratic time

_CALLS = {
    "put": """add offer addLast offerLast append push put set setdefault addFirst appendleft insert extend
        addAll heappush merge compute""",
    "take": "poll pollFirst remove removeFirst pop popleft removeLast pollLast discard heappop",
    "sort": "sort sorted",
    "<": "min max",
    "==": "equals isEmpty empty",
    "in": "contains containsKey",
    # The problem dictates input and output, and the choice of a container dictates the rest.
    "": """next nextInt nextLong nextLine nextDouble nextToken hasNext hasNextLine hasNextInt read readLine
        readline readlines input print println printf write flush close split splitlines strip trim format
        toString join get getOrDefault peek charAt len int str float list tuple dict deque defaultdict
        parseInt parseLong valueOf range enumerate zip iter map filter items values keys keySet entrySet
        getKey getValue stream forEach mapToInt boxed collect toList toArray of asList setAll fill clone copy
        compare compareTo comparing comparingInt""",
}
_STEP_OF_CALL = {name: step for step, names in _CALLS.items() for name in names.split()}
_OPERATORS = frozenset(["+", "-", "*", "/", "%", "**", "<", "==", "in", "&", "|", "^", "<<", ">>"])
_BLANKS = ("number", "constant", "new", "list", "dictionary")
_ONLY_FILLING = frozenset(["[", "]", "<", "put"])


class _Course:
    def __init__(self, tree: list[Node], left_out: Container[int]) -> None:
        self.steps: list[str] = []
        self._left_out = left_out
        nodes = list(descend(tree))
        self._functions = {node.text: node for node in nodes if node.label == "function" and node.text}
        self._own_names = {node.text for node in nodes if node.label in ("class", "member")}
        self._own_names.update(
            each.text for node in nodes if node.label == "parameters" for each in node.children
        )
        self._entered: set[str] = set()
        self._running: set[str] = set()
        self._texts: set[Node] = set()  # expressions with a string in them
        self._last_work = -1  # the last step that does more than fill a container
        self._unreached = len(nodes)
        self._run(tree)
        if "main" in self._functions:
            self._run([Node("call", -1, [], "main")])
        self.misses_most = len(self.steps) < MOST_STEPS and self._unreached > len(nodes) / 2

    def _run(self, nodes: list[Node]) -> None:
        """Without recursion, since calls can nest as deep as the program is long."""
        pending: list[tuple[Node, int | None]] = [(node, None) for node in reversed(nodes)]
        while pending and len(self.steps) < MOST_STEPS:
            node, began = pending.pop()
            if began is None:
                self._unreached -= 1
                if node.label != "parameters" and not (node.label == "function" and node.text):
                    pending.append((node, len(self.steps)))
                    pending += [(child, None) for child in reversed(node.children)]
                    self.steps += ["["] * (node.label == "loop")
            elif node.label == "function":
                self._running.discard(node.text)
            elif node.label == "loop":
                self._end_loop(began)
            elif node.label in ("call", "name") and node.text in self._functions:
                if node.text in self._running:
                    self._add(["again"])
                elif node.text not in self._entered:
                    self._entered.add(node.text)
                    self._running.add(node.text)
                    function = self._functions[node.text]
                    pending += [(function, began), *((child, None) for child in reversed(function.children))]
            else:
                if node.label == "string" or not self._texts.isdisjoint(node.children):
                    self._texts.add(node)
                if node.start not in self._left_out:
                    self._add(self._steps_of(node))

    def _add(self, steps: list[str]) -> None:
        self.steps += steps
        if not _ONLY_FILLING.issuperset(steps):
            self._last_work = len(self.steps) - 1

    def _end_loop(self, began: int) -> None:
        if self._last_work < began:
            del self.steps[began:]
        else:
            self.steps.append("]")

    def _steps_of(self, node: Node) -> list[str]:
        label, is_text = node.label, node in self._texts
        if label == "call":
            if (step := _STEP_OF_CALL.get(node.text)) is None:  # an unusual call counts twice
                return [] if node.text in self._own_names or not node.text else [node.text] * 2
            return [step] if step and not (step == "put" and is_text) else []
        if label.startswith("update ") and not is_text:
            return [label + "1" * node.children[-1].is_number("1")]
        if label == "assign" and node.children[-1].label not in _BLANKS:
            if node.children[0].label in ("index", "member"):
                return ["put"]
            return ["set"] if node.children[-1].label in ("name", "index", "member") else []
        if label not in _OPERATORS or (label in ("+", "%") and is_text):
            return []
        if label == "*" and any(each.label == "list" for each in node.children):
            return []
        numbers = [each.text for each in node.children if each.label == "number"]
        if label in ("+", "-") and numbers == ["1"]:
            return [label + "1"]
        return [label, *(number for number in numbers if number not in ("0", "1"))]


def find_course(tree: list[Node], left_out: Container[int]) -> list[str]:
    """`left_out` holds the offsets of code that the author was given.

    A library has no course, nor has a program whose functions are called by a framework.
    """
    course = _Course(tree, left_out)
    return [] if course.misses_most else course.steps


def compare_courses(one: list[str], other: list[str]) -> Agreement:
    return Agreement(Indel.normalized_similarity(one, other), (len(one) * len(other)) ** 0.5)
