"""Puts one gateway's messages back in order."""

from collections.abc import Callable

from exchange.grammar import Reject, Reply

WINDOW = 1000


class Gateway:
    def __init__(self, carry_out: Callable[[list[str]], Reply]) -> None:
        self.carry_out = carry_out
        self.next = 1
        self.messages: dict[int, list[str]] = {}
        self.results: dict[int, Reply] = {}

    def standing(self) -> Reply:
        return {"next": self.next, "held": sorted(self.messages.keys() - self.results.keys())}

    def take_turn(self) -> None:
        if self.next in self.messages:
            self.results[self.next] = self.carry_out(self.messages[self.next])
        self.next += 1

    def check_window(self, number: int) -> None:
        if number > self.next + WINDOW:
            raise Reject("too-far")

    def deliver(self, number: int, words: list[str]) -> Reply:
        self.check_window(number)
        if number < self.next and number not in self.messages:
            raise Reject("skipped")
        if self.messages.setdefault(number, words) != words:
            raise Reject("conflict")
        while self.next in self.messages:
            self.take_turn()
        return {"next": self.next, "result": self.results.get(number)}

    def skip(self, number: int) -> Reply:
        self.check_window(number)
        while self.next <= number or self.next in self.messages:
            self.take_turn()
        return self.standing()
