"""A change's state is never stored: it is read off its events and the blame laid between them."""

from mergeq.messages import Event


class Change:
    def __init__(self, number: int, state: str = "open", head: str | None = None) -> None:
        self.number, self.state, self.head = number, state, head
        self.seq = 0  # of the last event that has taken effect
        self.approval: Event | None = None  # the one that has it in the queue
        self.gap = False

    def become(self, state: str, approval: Event | None = None) -> None:
        self.state, self.approval = state, approval

    def follow(self, event: Event) -> None:
        self.seq = event.seq
        match event.type:
            case "push" if event.head != self.head:
                self.head = event.head
                self.become("open")
            case "approve" if self.head and not self.approval:
                self.become("queued", event)
            case "withdraw":
                self.become("open")
            case "close":
                self.become("closed")


def replay(number: int, events: list[Event], blame: dict[int, str]) -> Change:
    change = Change(number)
    for event in sorted(events):
        if change.state == "closed":
            break
        if event.seq != change.seq + 1:
            change.gap = True
            break
        change.follow(event)
        if change.approval and event.seq in blame:
            change.become(blame[event.seq])
    return change
