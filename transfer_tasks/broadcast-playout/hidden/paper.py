# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""The rules worked out the slow way, for a few seconds on either side of the start of NEXT.

A set of frames is an integer with a bit for each, counted from ORIGIN.
"""

import copy
import itertools
import random
import re

from support import (
    DAY,
    DAY_FRAMES,
    FIRST,
    NEXT,
    book,
    caps,
    gap,
    item,
    listing,
    op,
    optout,
    order,
    plan,
    region,
    room,
    sell,
    station,
    tc,
    timeline,
)

LEAD = 140
ORIGIN = FIRST + DAY_FRAMES - LEAD
TREE = {"north": "network", "south": "network", "dale": "north", "fell": "dale"}
LENGTHS = (2, 3, 5, 8, 13)


class RefusedError(Exception):
    pass


def insist(condition):
    if not condition:
        raise RefusedError


def liked_lengths(each):
    liked = [each["frames"]]
    for cut in each.get("cuts", []):
        least, most = cut if isinstance(cut, list) else (cut, cut)
        liked += sorted(range(least, most + 1), key=lambda length: (abs(length - each["frames"]), -length))
    return list(dict.fromkeys(liked))


def offset_of(label):
    hours, minutes, seconds, frames = map(int, label.split(":"))
    return (((hours - 6) * 60 + minutes) * 60 + seconds) * 25 + frames


def try_everything(run, start, stop):
    """The (start, stop) of each item of a run, as offsets into the day."""

    def spans(lengths):
        edges = [min(edge, stop) for edge in itertools.accumulate(lengths, initial=start)]
        return list(itertools.pairwise(edges))

    def punctual(lengths):
        return all(
            begin == end
            or offset_of(each.get("earliest", tc(0)))
            <= begin
            <= offset_of(each.get("latest", tc(DAY_FRAMES)))
            for each, (begin, end) in zip(run, spans(lengths), strict=True)
        )

    def badness(lengths):
        return -sum(lengths), sum(each["frames"] != length for each, length in zip(run, lengths, strict=True))

    liked = [liked_lengths(each) for each in run]
    fitting = [lengths for lengths in itertools.product(*liked) if start + sum(lengths) <= stop]
    for lengths in sorted(fitting, key=badness) or [[min(options) for options in liked]]:
        if punctual(lengths):
            return spans(lengths)
    raise RefusedError


def frames(start, stop):
    return (1 << stop) - (1 << start)


def pieces(bits):
    return [(found.start(), len(found[0])) for found in re.finditer("1+", f"{bits:b}"[::-1])]


def ancestry(name):
    return [name, *ancestry(TREE[name])] if name in TREE else [name]


class Paper:
    def __init__(self, limits, regions):
        self.limits, self.regions = limits, regions
        self.lists = {}  # (day, opt-out id or None): the request
        self.spots = []
        self.on = set()
        self.sales = {}
        self.begun = set()
        self.serial = itertools.count()
        self.lay_out()

    def apply(self, request):
        """Raises RefusedError, and is then unchanged."""
        saved = {name: copy.copy(value) for name, value in vars(self).items() if name != "serial"}
        try:
            insist(request.get("day") not in self.begun)
            answer = getattr(self, request["op"])(request)
            self.judge()
        except RefusedError:
            vars(self).update(saved)
            raise
        return answer

    def plan(self, request):
        self.lists[request["day"], None] = {**request, "region": "network"}
        self.lay_out()

    def optout(self, request):
        self.lists[request["day"], request["id"]] = request
        self.lay_out()

    def optin(self, request):
        insist(self.lists.pop((request["day"], request["id"]), None))
        self.lay_out()

    def book(self, request):
        self.spots.append({"rank": 0, **request, "frames": int(request["order"][1:])})

    def cancel(self, request):
        (spot,) = (spot for spot in self.spots if spot["id"] == request["id"])
        insist(spot["day"] not in self.begun)
        self.spots.remove(spot)

    def lay_out(self):
        self.slots, away = {}, dict.fromkeys(self.regions, 0)
        for (day, name), request in sorted(self.lists.items(), key=lambda it: len(ancestry(it[1]["region"]))):
            shift, items, owner = (
                LEAD - (DAY_FRAMES if day == DAY else 0),
                request["items"],
                request["region"],
            )
            if name is None:
                heads = [0, *(n for n, each in enumerate(items) if "at" in each), len(items)]
                edges = [0, *(offset_of(each["at"]) for each in items if "at" in each), DAY_FRAMES]
            else:
                first, last = (self.slots.get((day, request[end])) for end in ("from", "to"))
                insist(first and last and first["list"] == last["list"] and first["place"] <= last["place"])
                insist(first["region"] in ancestry(owner)[1:])
                insist(not away[owner] & frames(first["start"], last["stop"]))
                away[owner] |= frames(first["start"], last["stop"])
                heads, edges = [0, len(items)], [first["start"] - shift, last["stop"] - shift]
            runs = zip(itertools.pairwise(heads), itertools.pairwise(edges), strict=True)
            spans = [span for (head, tail), edge in runs for span in try_everything(items[head:tail], *edge)]
            for place, (each, (start, stop)) in enumerate(zip(items, spans, strict=True)):
                where = {"list": name, "place": place, "start": start + shift, "stop": stop + shift}
                self.slots[day, each["id"]] = {**each, **where, "region": owner}
        away["network"] = frames(0, 20 * LEAD)
        self.carried = {}
        for feed in self.regions:
            self.carried[feed], hidden = dict.fromkeys(self.regions, 0), 0
            for source in ancestry(feed):
                self.carried[feed][source] = away[source] & ~hidden
                hidden |= away[source]

    def placed(self, spots):
        """Each spot with its region and frames, or None if a break overflows."""
        ends, found = {}, []
        for spot in sorted(spots, key=lambda spot: spot["rank"]):
            key = spot["day"], spot["break"]
            start = ends.get(key, self.slots[key]["start"])
            ends[key] = start + spot["frames"]
            if ends[key] > self.slots[key]["stop"]:
                return None
            found.append((spot, self.slots[key]["region"], frames(start, ends[key])))
        return found

    def sold(self, placed, feed):
        return sum(bits & self.carried[feed][source] for _, source, bits in placed)

    def legal(self, spots):
        placed = self.placed(spots)
        return placed is not None and all(
            (bits & frames(start, start + window)).bit_count() <= most
            for bits in {self.sold(placed, feed) for feed in self.regions}
            for start, _ in pieces(bits)
            for window, most in self.limits
        )

    def fixed(self):
        return [
            spot
            for spot in self.spots
            if not spot["rank"] or (spot["day"] in self.begun and spot["id"] in self.on)
        ]

    def judge(self):
        insist(all(self.slots.get((spot["day"], spot["break"]), {}).get("break") for spot in self.spots))
        playing = self.fixed()
        insist(self.legal(playing))
        for spot in sorted(self.spots, key=lambda spot: spot["rank"]):
            if spot["rank"] and spot["day"] not in self.begun and self.legal([*playing, spot]):
                playing.append(spot)
        self.on = {spot["id"] for spot in playing}

    def playing(self):
        return self.placed([spot for spot in self.spots if spot["id"] in self.on])

    def timeline(self, day, feed):
        placed = [each for each in self.playing() if each[0]["day"] == day]
        events = [(spot["id"], source, bits) for spot, source, bits in placed]
        for (slot_day, name), slot in self.slots.items():
            if slot_day == day:
                sold = sum(bits for spot, _, bits in placed if spot["break"] == name)
                events.append((name, slot["region"], frames(slot["start"], slot["stop"]) & ~sold))
        shown = [
            (name, *piece)
            for name, source, bits in events
            for piece in pieces(bits & self.carried[feed][source])
        ]
        return sorted(shown, key=lambda event: event[1])

    def room(self, day, name):
        fixed, spot = self.fixed(), {"day": day, "break": name, "rank": 0}
        return next(n for n in itertools.count() if not self.legal([*fixed, {**spot, "frames": n + 1}]))

    def busiest(self, feed, window):
        """Among the windows that start on NEXT."""
        bits = self.sold(self.playing(), feed)
        start = max(
            range(LEAD, 3 * LEAD), key=lambda start: (bits & frames(start, start + window)).bit_count()
        )
        return (bits & frames(start, start + window)).bit_count(), ORIGIN + start

    def pending(self, name):
        placed = [each for each in self.placed(self.fixed()) if each[0]["order"] == name]
        return {
            market: sum(not bits & ~self.carried[market][source] for _, source, bits in placed)
            for market in self.sales[name]["markets"]
        }

    def owed(self, name):
        return {market: max(0, self.sales[name]["spots"] - n) for market, n in self.pending(name).items()}

    def makegood(self, request):
        name, cancelled, booked = request["order"], [], []
        breaks = [key for key, slot in self.slots.items() if slot.get("break") and key[0] not in self.begun]
        breaks.sort(key=lambda key: (self.slots[key]["start"], key[1]))
        for key in reversed(breaks):
            for spot in self.spots_of(name, key):
                if spot["id"].startswith("made"):
                    before, kept = self.owed(name), list(self.spots)
                    self.spots.remove(spot)
                    if all(owed <= before[market] for market, owed in self.owed(name).items()):
                        cancelled.append(spot["id"])
                    else:
                        self.spots = kept
        for key in breaks:
            if not self.spots_of(name, key):
                pending, owed = self.pending(name), self.owed(name)
                self.book(book(f"made{next(self.serial)}", name, key[1], key[0]))
                reached = self.legal(self.fixed()) and [
                    m for m, n in self.pending(name).items() if n > pending[m]
                ]
                if reached and all(owed[market] for market in reached):
                    booked.append(self.spots[-1])
                else:
                    self.spots.pop()
        return cancelled, booked

    def spots_of(self, name, key):
        return [spot for spot in self.spots if (spot["order"], spot["day"], spot["break"]) == (name, *key)]


class History:
    """Random requests, each with what the paper says should come of it."""

    def __init__(self, seed, regions=False, standby=False, makegoods=False):
        self.dice = dice = random.Random(seed)
        self.standby, self.makegoods = standby, makegoods
        limits = [(dice.randint(25, 45), dice.randint(12, 18)), (dice.randint(90, 130), dice.randint(32, 44))]
        self.paper = Paper(limits, ["network", *(TREE if regions else [])])
        self.names = itertools.count()
        self.script = []
        self.real_ids = {}
        setup = [station(), caps(*limits), *(order(f"o{length}", length) for length in LENGTHS)]
        setup += [region(name, TREE[name]) for name in self.paper.regions[1:]]
        for name in ("o3", "o5") if makegoods else ():
            markets = dict.fromkeys(dice.sample(self.paper.regions, 3), 1)
            self.paper.sales[name] = sell(name, dice.randint(3, 5), **markets)
        for request in [*setup, *self.paper.sales.values()]:
            self.expect(request, lambda answer: answer.get("ok"), True)
        self.attempt(self.draw_plan(DAY))
        self.attempt(self.draw_plan(NEXT))

    def expect(self, request, view, wanted):
        self.script.append((request, view, wanted))

    def draw_items(self, prefix, count):
        items = []
        for number in range(count):
            length = self.dice.randint(8, 24)
            each = (item if number % 3 == 1 else gap)(f"{prefix}{number}", length)
            if number < 6 and self.dice.random() < 0.3:
                each["cuts"] = self.dice.choice([[0], [[length - 2, length + 1]], [length + 7, length - 5]])
            items.append(each)
        return items

    def draw_plan(self, day):
        items = self.draw_items("n", 8)
        start = DAY_FRAMES - LEAD if day == DAY else 0
        items[0]["at"], items[4]["at"] = tc(start), tc(start + self.dice.randint(60, 76))
        return plan(*items, day=day)

    def draw(self):
        dice, paper = self.dice, self.paper
        day, luck = dice.choice([DAY, NEXT, NEXT] if paper.begun else [DAY, NEXT]), dice.random()
        own_spots = [spot["id"] for spot in paper.spots if not spot["id"].startswith("made")]
        if luck < 0.1:
            return self.draw_plan(day)
        if luck < 0.42 and len(paper.regions) > 1:
            owner = dice.choice(paper.regions[1:])
            name = f"{owner}{dice.choice('xy')}"
            if luck < 0.15 and (day, name) in paper.lists:
                return op("optin", day=day, id=name)
            above = [
                s for key, s in paper.slots.items() if key[0] == day and s["region"] in ancestry(owner)[1:]
            ]
            index = dice.randrange(len(above))
            first, last = above[index], above[min(index + dice.randrange(3), len(above) - 1)]
            return optout(name, owner, first["id"], last["id"], *self.draw_items(name, 3), day=day)
        if luck > 0.85 and own_spots:
            return op("cancel", id=dice.choice(own_spots))
        if 0.72 < luck <= 0.85 and self.makegoods:
            return op("makegood", id=f"m{next(self.names)}", order=dice.choice(["o3", "o5"]))
        rank = {"rank": dice.randint(1, 3)} if self.standby and dice.random() < 0.7 else {}
        return book(f"s{next(self.names)}", f"o{dice.choice(LENGTHS)}", self.draw_break(day), day, **rank)

    def draw_break(self, day):
        return self.dice.choice(
            [key[1] for key, s in self.paper.slots.items() if key[0] == day and s.get("break")]
        )

    def attempt(self, request):
        try:
            outcome = self.paper.apply(request)
        except RefusedError:
            self.expect(request, lambda answer: "error" in answer, True)
            return
        if outcome is None:
            self.expect(request, lambda answer: answer.get("ok"), True)
            return
        cancelled, booked = outcome

        def view(answer):
            self.real_ids.update(
                {real["id"]: ours["id"] for real, ours in zip(answer["booked"], booked, strict=False)}
            )
            places = [(spot["day"], spot["break"]) for spot in answer["booked"]]
            return [self.real_ids.get(name) for name in answer["cancelled"]], places

        self.expect(request, view, (cancelled, [(spot["day"], spot["break"]) for spot in booked]))

    def shown(self, answer):
        return [(self.real_ids.get(name, name), *span) for name, *span in timeline(answer, ORIGIN)]

    def look(self):
        paper, feed = self.paper, self.dice.choice(self.paper.regions)
        which = {"region": feed} if len(paper.regions) > 1 else {}
        for day in (DAY, NEXT):
            self.expect(listing(day, **which), self.shown, paper.timeline(day, feed))
        day = NEXT if paper.begun else self.dice.choice([DAY, NEXT])
        name, window = self.draw_break(day), self.dice.randint(1, 80)
        self.expect(room(name, day), lambda answer: answer["frames"], paper.room(day, name))
        peak = op("busiest", day=NEXT, window=window, **which)
        self.expect(peak, lambda answer: (answer["frames"], answer["start"]), paper.busiest(feed, window))
        for name in paper.sales:
            self.expect(op("account", order=name), pending_of, paper.pending(name))

    def extend(self, steps):
        for step in range(steps):
            self.attempt(self.draw())
            if step % 3 == 2:
                self.look()

    def play(self, site, steps):
        self.extend(steps)
        script, self.script = self.script, []
        answers = site.answers(*(request for request, _, _ in script))
        for number, ((request, view, wanted), answer) in enumerate(zip(script, answers, strict=True)):
            assert view(answer) == wanted, f"request {number}, {request}, got {answer}"

    def effective_changes(self, count):
        """The next few requests that put standbys on or off."""
        requests = []
        while len(requests) < count:
            request, trial = self.draw(), copy.copy(self.paper)
            vars(trial).update(
                {name: copy.copy(value) for name, value in vars(trial).items() if name != "serial"}
            )
            try:
                trial.apply(request)
            except RefusedError:
                continue
            if len(trial.on ^ self.paper.on) > 2:
                requests.append(request)
                self.paper = trial
        return requests


def pending_of(answer):
    return {market: figures["pending"] for market, figures in answer["markets"].items()}
