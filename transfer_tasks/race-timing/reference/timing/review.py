# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""Which writes count once some are withdrawn or reinstated.

Writes are judged again in their order, so that all before the one in hand are settled. Only suspects are
judged: a change is followed along its subject for as long as it makes a difference there.
"""

import heapq
import json
from graphlib import CycleError

from timing.jury import leaders_first, reach
from timing.ledger import COUNTS, LAPSED, WITHDRAWN, Ledger, Link, Word
from timing.mentions import KNOWN, LENT, NEW, SAME, Mention, mentions_in


class Review:
    def __init__(self, ledger: Ledger, versions: list[int], withdraw: bool) -> None:
        self._ledger, self._withdraw = ledger, withdraw
        self._named = {version for version in versions if (ledger.fate(version) == WITHDRAWN) != withdraw}
        self._agenda = sorted(self._named)
        self._doubts: dict[int, set[str]] = {version: set() for version in self._agenda}
        self._knotted: set[int] = set()
        self.turned: dict[int, int] = {}  # by version: 1 if it starts to count, -1 if it stops
        self.subjects: dict[str, Word | None] = {}  # those that changed, with their former first word
        while self._agenda:
            version = heapq.heappop(self._agenda)
            self._judge(version, self._doubts.pop(version))

    def _suspect(self, version: int | None, subject: str) -> None:
        if version is not None:
            if version not in self._doubts:
                heapq.heappush(self._agenda, version)
            self._doubts.setdefault(version, set()).add(subject)

    def _judge(self, version: int, doubts: set[str]) -> None:
        ledger, named = self._ledger, version in self._named
        former = ledger.fate(version)
        # A write that counted can fail only on what has changed, however long its lists are.
        if (
            former == COUNTS
            and not named
            and self._passes(version, [ledger.mention(s, version) for s in doubts])
        ):
            self._follow(version, {subject for subject in doubts if not subject.startswith("loan ")})
            return
        mentions = mentions_in(*ledger.write(version))
        if named and self._withdraw:
            fate = WITHDRAWN
        else:
            fate = COUNTS if self._passes(version, mentions) else LAPSED
        if (fate == COUNTS) != (former == COUNTS):
            self.turned[version] = 1 if fate == COUNTS else -1
            for subject in (mention.subject for mention in mentions if mention.says):
                doubts.add(subject)
                if subject not in self.subjects:
                    self.subjects[subject] = ledger.first_word(subject)
                    self._suspect_knot(subject, version)
        ledger.set_fate(version, fate, mentions)
        self._follow(version, doubts)

    def _follow(self, version: int, subjects: set[str]) -> None:
        for subject in subjects & self.subjects.keys():
            old, new = self.subjects[subject], self._ledger.first_word(subject, version + 1)
            if subject.startswith("loan ") or not (old and new and old.version <= version):
                self._suspect(self._ledger.next_mention(subject, version), subject)
            elif old.fixed != new.fixed:
                self._suspect(self._ledger.next_mention(subject, version, only_same=True), subject)

    def _suspect_knot(self, subject: str, after: int) -> None:
        """Any later word on a `behind` protest that is joined to this one may now close a ring, or not."""
        ledger = self._ledger
        waiting = [link.bib for link in ledger.links("subject", subject)]
        while waiting:
            bib = waiting.pop()
            if bib in self._knotted:
                continue
            self._knotted.add(bib)
            waiting += [link.bib for link in ledger.links("other", bib)]
            for link in ledger.links("bib", bib):
                waiting.append(link.other)
                version = ledger.next_mention(link.subject, after)
                while version is not None:
                    self._suspect(version, link.subject)
                    version = ledger.next_mention(link.subject, version)

    def _passes(self, version: int, mentions: list[Mention]) -> bool:
        return all(self._has(mention, version) for mention in mentions) and not self._rings(version, mentions)

    def _has(self, mention: Mention, version: int) -> bool:
        if mention.needs == LENT:
            last = self._ledger.last_word(mention.subject, version)
            return last is not None and bool(last.says["lent"])
        first = self._ledger.first_word(mention.subject, version)
        if first is None:
            return mention.needs != KNOWN
        return mention.needs != NEW and (mention.needs != SAME or first.fixed == mention.fixed)

    def _rings(self, version: int, mentions: list[Mention]) -> bool:
        """Whether the whole of this write leaves a ring through the protests that these mentions name."""
        ledger = self._ledger
        starts = [link.bib for mention in mentions for link in ledger.links("subject", mention.subject)]
        if not starts:
            return False
        own = {mention.subject: mention.says or "" for mention in mentions_in(*ledger.write(version))}

        def in_play(link: Link) -> bool:
            lodged = ledger.first_word(link.subject, version)
            if link.version != (lodged.version if lodged else version):
                return False
            last = ledger.last_word(link.subject, version)
            said = last.says if last and link.subject not in own else json.loads(own[link.subject])
            return bool(said["verdict"] != "dismissed")

        try:
            leaders_first(
                reach(starts, lambda bib: [link.other for link in ledger.links("bib", bib) if in_play(link)])
            )
        except CycleError:
            return True
        return False
