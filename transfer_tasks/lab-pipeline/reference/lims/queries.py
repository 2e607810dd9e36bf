# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""The plain questions."""

from lims import calls, volumes
from lims.cones import Downstream
from lims.fields import Fields, Json
from lims.labware import Shelf
from lims.refusals import require
from lims.shares import Shares
from lims.store import DUSK, Store, moment_of
from lims.survey import Survey


def look(store: Store, request: Fields) -> Json:
    vessel, second = Shelf(store).vessel(request.text("vessel"), "tip"), request.second("at")
    moment = DUSK if second is None else moment_of(second + 1)
    survey = Survey(store, [(vessel, moment)])
    contents = survey.found[vessel, moment]
    return {
        "ul": volumes.left_in(store, vessel, moment),
        **survey.listing(contents),
        "tainted": contents.condemned or contents.level > 0,
        "level": contents.level,
    }


def reading(store: Store, request: Fields) -> Json:
    found = store.row(
        "SELECT vessel, moment, assay, value, spoiled FROM readings WHERE id = ?", request.name("id")
    )
    require(found, "unknown")
    vessel, moment, assay, value, is_spoiled = found
    survey = Survey(store, [(vessel, moment)])
    listing = survey.listing(survey.found[vessel, moment])
    parts, place = store.value("SELECT parts FROM assays WHERE id = ?", assay), (vessel, moment)
    listing["faint"] = Shares(store, [place]).faint(place, listing["samples"], parts) if parts else []
    return {"vessel": vessel, "assay": assay, **listing, "spoiled": bool(is_spoiled), "value": value}


def spoiled(store: Store, request: Fields) -> Json:
    return {
        "readings": store.column(
            "SELECT id FROM readings INDEXED BY readings_spoiled WHERE spoiled ORDER BY id"
        )
    }


def reach(store: Store, request: Fields) -> Json:
    doses = store.rows("SELECT vessel, moment FROM additions WHERE lot = ?", request.name("lot"))
    reached = Downstream(store, doses, washes_crossed=0)
    return {"vessels": sorted(reached.vessels), "readings": sorted(reached.readings)}


def sample_calls(store: Store, request: Fields) -> Json:
    return {"calls": {sample: calls.of_sample(store, sample) for sample in request.names("samples")}}
