"""Keys and their secrets. A secret begins with its key's id, and only its digest is kept."""

import hashlib
import hmac
import os
import secrets

from lockers import Denied
from lockers.call import ANYTHING, Call, Reply, as_count, as_text, open_to
from lockers.records import Key
from lockers.world import World

HEAD_OFFICE = Key("head-office")
GRACE = 600
YEAR = 365 * 86400


def digest_of(secret: str) -> str:
    return hashlib.sha256(ascii(secret).encode()).hexdigest()


def recognise(world: World, secret: str) -> tuple[Key, bool]:
    """The live key that has this secret, and whether the secret is its newest."""
    digest = digest_of(secret)
    if secret and hmac.compare_digest(digest, digest_of(os.environ.get("HEAD_OFFICE_KEY", ""))):
        return HEAD_OFFICE, True
    key = world.keys.get(secret.partition(".")[0])
    if key and world.alive(key.id):
        if digest == key.digest:
            return key, True
        if digest == key.old_digest and world.now < key.old_until:
            return key, False
    raise Denied("who")


def role_of(key: Key) -> str:
    return "office" if key is HEAD_OFFICE else "courier" if key.carrier else "kiosk"


def give_secret(world: World, key: Key) -> Reply:
    secret = f"{key.id}.{secrets.token_urlsafe(24)}"
    key.old_digest, key.old_until, key.digest = key.digest, world.now + GRACE, digest_of(secret)
    world.note(key)
    return {"id": key.id, "key": secret}


@open_to("office")
def new_key(call: Call) -> Reply:
    key = Key(f"k{len(call.world.keys) + 1}")
    if ("carrier" in call.fields) == ("site" in call.fields):
        raise Denied("bad_request")
    if "site" in call.fields:
        key.sites = [call.site(call.text("site")).id]
    else:
        key.carrier = call.text("carrier")
    return give_secret(call.world, key)


@open_to("courier")
def delegate(call: Call) -> Reply:
    dies = call.world.now + as_count(call.fields.get("seconds"), YEAR)
    sites = call.key.sites
    if "sites" in call.fields:
        if not isinstance(named := call.fields["sites"], list) or not named:
            raise Denied("bad_request")
        if not all(map(call.reaches, map(as_text, named))):
            raise Denied("forbidden")
        sites = [call.site(name).id for name in named]
    return give_secret(
        call.world, Key(f"k{len(call.world.keys) + 1}", call.key.carrier, sites, call.key.id, dies)
    )


@open_to("courier", "kiosk")
def rotate(call: Call) -> Reply:
    return give_secret(call.world, call.key)


@open_to("office", "courier", "kiosk")
def revoke(call: Call) -> Reply:
    lineage = list(call.world.lineage(call.text("id", ANYTHING)))
    if not lineage or call.key not in (HEAD_OFFICE, *lineage):
        raise Denied("forbidden")
    lineage[0].dies = 0
    call.world.note(lineage[0])
    return {}
