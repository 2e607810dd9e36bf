"""Sites, and what their sensors say."""

from lockers import Denied
from lockers.call import Call, Reply, as_count, as_text, open_to
from lockers.records import Report, Site
from lockers.world import World

HIGHEST = 10**12


@open_to("office")
def add_site(call: Call) -> Reply:
    site = Site(call.text("site"), call.text("doors", "[SML]{1,200}"))
    if site.id in call.world.sites:
        raise Denied("duplicate")
    call.world.note(site)
    return {}


@open_to("office")
def fit_sensors(call: Call) -> Reply:
    site = call.site(call.text("site"))
    site.sensors = True
    call.world.note(site)
    return {}


@open_to("office", "kiosk")
def doors(call: Call) -> Reply:
    return {"doors": call.world.door_states(call.site(call.text("site")))}


def _read_report(world: World, site: Site, given: object) -> Report:
    entry = given if isinstance(given, dict) else {}
    door, opening = as_count(entry.get("door"), len(site.sizes)), as_count(entry.get("opening"), HIGHEST, 0)
    if opening not in (0, *world.door(site.id, door).openings):
        raise Denied("bad_request")
    boot, seq = (as_count(entry.get(name), HIGHEST) for name in ("boot", "seq"))
    return Report(boot, seq, site.id, door, opening, as_text(entry.get("sees"), "full|empty"))


@open_to("kiosk")
def report(call: Call) -> Reply:
    if not isinstance(entries := call.fields.get("reports"), list):
        raise Denied("bad_request")
    if not call.kiosk_site.sensors:
        raise Denied("forbidden")
    call.world.note(*[_read_report(call.world, call.kiosk_site, entry) for entry in entries])
    return {}


@open_to("office", "kiosk")
def gaps(call: Call) -> Reply:
    runs = []
    reached: dict[int, int] = {}
    for boot, seq in sorted(call.world.received[call.site(call.text("site")).id]):
        if seq > (expected := reached.get(boot, 0) + 1):
            runs.append([boot, expected, seq - 1])
        reached[boot] = seq
    return {"gaps": runs}
