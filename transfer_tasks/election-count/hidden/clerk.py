# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""What each well-formed command should answer, from whole copies of every revision."""

import copy
from collections import Counter
from itertools import takewhile

import afresh
import by_hand

MAPS = ("tallies", "boxes", "declared", "petitions")  # their keys are data, so none may be extra


class Refused(Exception):
    def __init__(self, word, **details):
        self.answer = {"error": word, **details}


def need(condition, word="unknown"):
    if not condition:
        raise Refused(word)


def fits(found, wanted, exact=False):
    if callable(wanted):
        return wanted(found)
    if isinstance(wanted, dict):
        return (
            isinstance(found, dict)
            and (found.keys() == wanted.keys() if exact else found.keys() >= wanted.keys())
            and all(fits(found[key], part, key in MAPS) for key, part in wanted.items())
        )
    if isinstance(wanted, list | tuple):
        return isinstance(found, list) and len(found) == len(wanted) and all(map(fits, found, wanted))
    return type(found) is type(wanted) and found == wanted


def readings(text):
    if text == "!":
        return None
    if "|" not in text and "=" not in text and text != "-":
        return (tuple(dict.fromkeys(text.split())),)
    clear = (
        takewhile(lambda word: "=" not in word and word != "-", part.split()) for part in text.split("|")
    )
    return tuple(dict.fromkeys(tuple(dict.fromkeys(words)) for words in clear))


def overlaid(papers, changes):
    result = {**papers, **changes}
    for key, paper in changes.items():
        if paper is None:
            del result[key]
    return result


class State:
    """The questions about one set of papers, keyed by box and serial."""

    def __init__(self, contest, revision, held, withdrawn):
        self.revision, self.held, self.withdrawn = revision, held, withdrawn
        self.standing = [name for name in contest.draw if name not in withdrawn]
        self.seats = contest.seats

    def rules(self):
        return self.standing, self.seats, Counter([paper[0] for paper in self.held.values()])

    def doubtful(self):
        return dict(sorted((key, paper) for key, paper in self.held.items() if len(paper) > 1))

    def boxes(self):
        return {"boxes": dict(Counter(box for box, _ in self.held))}

    def papers(self, box, after="0", limit="100"):
        serials = sorted(serial for name, serial in self.held if name == box and serial > int(after))
        page = [
            {"serial": serial, "ranking": self.held[box, serial][0]}
            | ({"readings": self.held[box, serial]} if self.doubts_anywhere else {})
            for serial in serials[: int(limit)]
        ]
        return {"papers": page, "more": len(serials) > len(page)}

    @property
    def doubts_anywhere(self):
        """Only then is `readings` looked at, so that a case on an early stage asks nothing of a later one."""
        if not hasattr(self, "_doubts_anywhere"):
            self._doubts_anywhere = bool(self.doubtful())
        return self._doubts_anywhere

    def count(self):
        return by_hand.count(*self.rules())

    def share(self, box):
        own = [paper[0] for (name, _), paper in self.held.items() if name == box]
        rounds = []
        for continuing, found in by_hand.whereabouts(*self.rules()):
            values = dict.fromkeys([*continuing, None], 0)
            for ranking in own:
                holder, value = found.get(ranking, (None, 0))
                values[holder] += value
            rounds.append({"exhausted": values.pop(None), "tallies": values})
        return {"rounds": rounds}

    def trace(self, box, serial):
        need((box, int(serial)) in self.held)
        ranking = self.held[box, int(serial)][0]
        places = [found.get(ranking, (None, 0)) for _, found in by_hand.whereabouts(*self.rules())]
        return {"rounds": [{"holder": holder, "value": value} for holder, value in places]}

    def doubts(self):
        listed = self.doubtful().items()
        return {
            "doubts": [{"box": box, "serial": serial, "readings": paper} for (box, serial), paper in listed]
        }

    def outcomes(self):
        winners = [
            tuple(sorted(by_hand.count(self.standing, self.seats, way)["elected"]))
            for way in by_hand.every_way(self.rules()[2], self.doubtful())
        ]
        sure = sorted(set(self.standing).intersection(*winners))
        return {"ways": len(winners), "outcomes": sorted(set(winners)), "sure": sure}

    def margin(self):
        return {"margin": by_hand.margin(*self.rules())}

    def matter(self):
        sets = by_hand.upsetting_sets(*self.rules(), self.doubtful())
        return self.matter_of(len(sets[0]) if sets else None, {key for keys in sets for key in keys})

    def areas(self, least, percent):
        firsts = {box: [] for box in sorted({box for box, _ in self.held})}
        for (box, _), paper in self.held.items():
            firsts[box] += [name for name in paper[0] if name in self.standing][:1]
        names, runs = list(firsts), by_hand.best_division(list(firsts.values()), int(least), int(percent))
        return {"areas": runs and [{"first": names[a], "last": names[b - 1], "valid": n} for a, b, n in runs]}

    def matter_of(self, fewest, keys):
        return {
            "fewest": fewest,
            "papers": [{"box": box, "serial": serial} for box, serial in sorted(keys)],
            "example": (lambda example: self.upset_by(example, fewest)) if fewest else [],
        }

    def upset_by(self, example, fewest):
        chosen = {(ruling["box"], ruling["serial"]): ruling["reading"] for ruling in example}
        if not len(example) == len(chosen) == fewest:
            return False
        if not all(1 < reading <= len(self.held.get(key, ())) for key, reading in chosen.items()):
            return False
        standing, seats, rankings = self.rules()
        into = [self.held[key][reading - 1] for key, reading in chosen.items()]
        ruled = by_hand.swapped(rankings, [self.held[key][0] for key in chosen], into)
        return by_hand.opening(standing, seats, ruled) != by_hand.opening(standing, seats, rankings)


class Contest:
    """The changes. States are never altered, so copies of a contest can share them."""

    def __init__(self, seats, draw):
        self.seats, self.draw = seats, draw
        self.now = State(self, 0, {}, ())
        self.kept, self.labels, self.courts = {0: self.now}, {}, {}
        self.shelved = False
        self.shelf, self.listed, self.sealed = {}, set(), set()  # as Tallyman has them
        self.origin, self.shredded = self.now, False
        self.given, self.struck = (), frozenset()  # each change has the revision that it made, or None

    def copy(self):
        twin = copy.copy(self)
        twin.kept, twin.labels, twin.courts = dict(self.kept), dict(self.labels), dict(self.courts)
        return twin

    def state(self, at=None, court=None):
        if court is not None:
            need(court in self.courts)
            return self.courts[court]
        if at is None:
            return self.now
        number = int(at) if at.isdigit() else self.labels.get(at)
        need(number is not None and number <= self.now.revision)
        need(number in self.kept, "gone")
        return self.kept[number]

    def revise(self, held, withdrawn=None):
        withdrawn = self.now.withdrawn if withdrawn is None else withdrawn
        self.revised = (held, withdrawn) != (self.now.held, self.now.withdrawn)
        if self.revised:
            self.now = State(self, self.now.revision + 1, held, withdrawn)
            self.kept[self.now.revision] = self.now
        return {"revision": self.now.revision}

    def noted(self, answer, *change, court=None):
        if court is None:
            self.given += ((answer["revision"] if self.revised else None, *change),)
        return answer

    def rankings(self):
        return {key: paper[0] for key, paper in self.now.held.items()}

    def alter(self, changes, court=None, withdrawn=None):
        state = self.state(court=court)
        held = overlaid(state.held, changes)
        if court is not None:
            self.courts[court] = State(self, state.revision, held, state.withdrawn)
            return {"revision": state.revision}
        if self.shelved:
            shown = {key: paper and paper[0] for key, paper in changes.items()}
            need(all(self.shelf.get(key) == shown[key] for key in shown if key[0] in self.sealed), "sealed")
            self.shelf = overlaid(self.shelf, shown)
        return self.revise(held, withdrawn)

    def amend(self, boxes, court=None, replacing=False):
        held = self.state(court=court).held
        listed = {(box, serial): readings(text) for box in boxes for serial, text in boxes[box].items()}
        others = {key: None for key in held if key[0] in boxes} if replacing else {}
        change = (afresh.load, set(boxes), listed) if replacing else (afresh.amend, listed)
        return {"papers": len(listed), **self.noted(self.alter(others | listed, court), *change, court=court)}

    def load(self, boxes, court=None):
        return self.amend(boxes, court, replacing=True)

    def rule(self, box, serial, reading, court=None):
        paper = self.state(court=court).held.get((box, int(serial)))
        need(paper)
        need(len(paper) > 1, "conflict")
        need(1 <= int(reading) <= len(paper))
        key, ranking = (box, int(serial)), paper[int(reading) - 1]
        return self.noted(self.alter({key: (ranking,)}, court), afresh.rule, key, ranking, court=court)

    def withdraw(self, name):
        need(name in self.draw)
        need(self.now.standing != [name], "conflict")
        withdrawn = tuple(n for n in self.draw if n == name or n in self.now.withdrawn)
        return self.noted(self.revise(self.now.held, withdrawn), afresh.withdraw, name, self.draw)

    def reinstate(self, name):
        need(name in self.draw)
        withdrawn = tuple(other for other in self.now.withdrawn if other != name)
        return self.noted(self.revise(self.now.held, withdrawn), afresh.reinstate, name)

    def declare(self, label):
        need(self.labels.setdefault(label, self.now.revision) == self.now.revision, "conflict")
        return {"revision": self.now.revision, "elected": self.now.count()["elected"]}

    def status(self):
        answer = {
            "revision": self.now.revision,
            "withdrawn": self.now.withdrawn,
            "declared": dict(self.labels),
        }
        answer |= {"struck": sorted(self.struck)} if self.struck else {}
        bases = {name: court.revision for name, court in self.courts.items()}
        return answer | ({"petitions": bases} if bases else {})

    def compare(self, one, other):
        differing = {key for key, _ in self.state(one).held.items() ^ self.state(other).held.items()}
        return {"boxes": dict(Counter(box for box, _ in differing))}

    def shelve(self):
        if not self.shelved:
            ours = {key: ranking for key, ranking in self.rankings().items() if key[0] not in self.listed}
            self.shelved, self.shelf = True, self.shelf | ours
        return self.pull()

    def pull(self):
        need(self.shelved, "conflict")
        held = self.now.held
        answer = self.revise(
            {
                key: held[key] if key in held and held[key][0] == ranking else (ranking,)
                for key, ranking in self.shelf.items()
            }
        )
        return self.noted(answer, afresh.pull, held, self.now.held) if self.revised else answer

    def petition(self, name, at=None):
        need(name not in self.courts, "conflict")
        self.courts[name] = self.state(at)
        return {"revision": self.courts[name].revision}

    def dismiss(self, name):
        need(self.courts.pop(name, None))
        return {"revision": self.now.revision}

    def uphold(self, name):
        court = self.state(court=name)
        base = self.kept[court.revision].held
        findings = {key: court.held.get(key) for key, _ in base.items() ^ court.held.items()}
        for key in sorted(findings):
            if self.now.held.get(key) not in (base.get(key), findings[key]):
                raise Refused("conflict", box=key[0], serial=key[1])
        answer = self.noted(self.alter(findings), afresh.uphold, findings, base)
        del self.courts[name]
        return answer

    def shred(self):
        numbers = {self.now.revision, *self.labels.values(), *(c.revision for c in self.courts.values())}
        self.kept = {number: self.kept[number] for number in numbers}
        self.origin, self.shredded, self.given, self.struck = self.now, True, (), frozenset()
        return {"revision": self.now.revision, "kept": sorted(numbers)}

    def strikable(self):
        return [made for made, *_ in self.given if made]

    def strike(self, at, adjust=frozenset.union):
        number = self.state(at).revision
        need(not self.shredded or number > self.origin.revision, "gone")
        need(number in self.strikable(), "conflict")
        struck = adjust(self.struck, {number})
        held, withdrawn = dict(self.origin.held), set(self.origin.withdrawn)
        for made, give, *words in self.given:
            if made not in struck:
                give(held, withdrawn, *words)
        changes = {key: held.get(key) for key, _ in held.items() ^ self.now.held.items()}
        answer = self.alter(changes, withdrawn=tuple(name for name in self.draw if name in withdrawn))
        self.struck = struck
        return answer

    def unstrike(self, at):
        return self.strike(at, frozenset.difference)


class Clerk:
    PULLING = (
        "load",
        "amend",
        "rule",
        "withdraw",
        "reinstate",
        "declare",
        "uphold",
        "shred",
        "strike",
        "unstrike",
    )

    def __init__(self):
        self.contests, self.files = {}, {}

    def copy(self):
        twin = Clerk()
        twin.contests, twin.files = (
            {name: each.copy() for name, each in self.contests.items()},
            dict(self.files),
        )
        return twin

    def answer(self, line):
        words, *options = line.split(" --")
        named = {{"in": "court"}.get(flag, flag): value for flag, value in map(str.split, options)}
        try:
            return self._answer(*words.split(), **named)
        except Refused as refusal:
            return refusal.answer

    def _answer(self, verb, name, *words, **options):
        if verb == "contest":
            contest = self.contests.setdefault(name, Contest(int(words[0]), words[1:]))
            need((contest.seats, contest.draw) == (int(words[0]), words[1:]), "conflict")
            return {"contest": name}
        need(name in self.contests)
        contest = self.contests[name]
        if hasattr(State, verb):
            state = contest.state(options.pop("at", None), options.pop("court", None))
            return {"revision": state.revision, **getattr(state, verb)(*words, **options)}
        if contest.shelved and verb in self.PULLING and "court" not in options:
            contest.pull()
        if verb in ("load", "amend"):
            need(words[0] in self.files)
            words = [self.files[words[0]]]
        return getattr(contest, verb)(*words, **options)
