"""The verbs on pools and leases. Each makes all its refusals before its first write."""

from dataclasses import replace
from ipaddress import ip_network

from poold import space
from poold.registry import NEVER, Lease, Pool, Registry
from poold.space import Address, Network
from poold.wire import No

Fields = dict[str, object]


def until(lease: Lease) -> object:
    return "never" if lease.end == NEVER else lease.end


def network_of(lease: Lease) -> Network:
    net = lease.pool.net
    bits = net.max_prefixlen - (lease.run.size - 1).bit_length()
    return ip_network(f"{space.address_in(net, lease.run.low)}/{bits}")


def receipt(lease: Lease) -> Fields:
    terms = {"grant": lease.grant, "until": until(lease)}
    if lease.is_block:
        return {"net": network_of(lease), **terms}
    return {"addr": space.address_in(lease.pool.net, lease.run.low), **terms}


def require_pool(registry: Registry, name: str) -> Pool:
    pool = registry.named(name)
    if pool is None:
        raise No("no-pool")
    return pool


def require_live(registry: Registry, grant: int) -> Lease:
    lease = registry.live_grant(grant)
    if lease is None:
        raise No("stale")
    return lease


def end_after(registry: Registry, ttl: int | None) -> int:
    return NEVER if ttl is None else registry.now + ttl


def define(registry: Registry, name: str, net: Network, cool: int = 0) -> Fields:
    if namesake := registry.named(name):
        if (namesake.depth, namesake.net, namesake.cool) != (0, net, cool):
            raise No("name-taken")
        return {}
    if any(pool.net.version == net.version and pool.net.overlaps(net) for pool in registry.pools()):
        raise No("overlap")
    registry.add_pool(name, net, cool)
    return {}


def claim(registry: Registry, pool: Pool, holder: str, want: Address, own_end: int) -> Lease:
    """The holder's lease on exactly that address, new or not."""
    if not space.is_usable(want, pool.net):
        raise No("outside")
    if current := registry.held_by(pool, holder):
        if current.run != space.single(want):
            raise No("holding")
        return current
    last = registry.covering(pool, want)
    if last and last.free_at > registry.now and (last.is_block or last.holder != holder):
        raise No("busy")
    return registry.place(pool, space.single(want), holder, own_end)


def take(
    registry: Registry, pool: str, holder: str, want: Address | None = None, ttl: int | None = None
) -> Fields:
    source, own_end = require_pool(registry, pool), end_after(registry, ttl)
    if want is not None:
        return receipt(claim(registry, source, holder, want, own_end))
    if current := registry.held_by(source, holder):
        return receipt(current)
    former = registry.addresses_of(source, holder)
    run = (
        former[0].run if former else space.first_gap(space.usable(source.net), 1, registry.obstacles(source))
    )
    if run is None:
        raise No("full")
    return receipt(registry.place(source, run, holder, own_end))


def carve(registry: Registry, pool: str, name: str, bits: int, holder: str, ttl: int | None = None) -> Fields:
    parent = require_pool(registry, pool)
    if registry.named(name):
        raise No("name-taken")
    size = 2**parent.net.max_prefixlen >> bits
    if not space.SMALLEST_POOL <= size < parent.net.num_addresses:
        raise No("size")
    run = space.first_gap(space.whole(parent.net), size, registry.obstacles(parent))
    if run is None:
        raise No("full")
    block = registry.place(parent, run, holder, end_after(registry, ttl))
    registry.add_pool(name, network_of(block), parent.cool, block.id)
    return receipt(block)


def extend(registry: Registry, lease: Lease, own_end: int) -> Lease:
    return registry.save(replace(lease, own_end=max(lease.own_end, own_end)))


def renew(registry: Registry, grant: int, ttl: int) -> Fields:
    return {"until": until(extend(registry, require_live(registry, grant), registry.now + ttl))}


def drop(registry: Registry, grant: int) -> Fields:
    lease = require_live(registry, grant)
    if registry.has_tenants(lease):
        raise No("occupied")
    registry.save(replace(lease, own_end=registry.now))
    return {}


def hand_over(registry: Registry, grant: int, to: str) -> Fields:
    lease = require_live(registry, grant)
    if not lease.is_block and registry.held_by(lease.pool, to):
        raise No("holding")
    return receipt(registry.save(replace(lease, holder=to, grant=registry.next_grant())))


def who(registry: Registry, addr: Address) -> Fields:
    pool = registry.innermost(addr)
    if pool is None:
        raise No("outside")
    if not space.is_usable(addr, pool.net):
        return {"state": "reserved", "pool": pool.name}
    lease = registry.covering(pool, addr)
    if lease is None or lease.free_at <= registry.now:
        return {"state": "free", "pool": pool.name}
    if lease.end <= registry.now:
        return {"state": "cooling", "pool": pool.name, "until": lease.free_at}
    return {"state": "held", "pool": pool.name, "holder": lease.holder, **receipt(lease)}


def count(registry: Registry, pool: str) -> Fields:
    source = require_pool(registry, pool)
    usable = space.usable(source.net)
    tally = {"held": 0, "cooling": 0, "carved": 0}
    for lease in registry.leases(source):
        if lease.end > registry.now:
            tally["carved" if lease.is_block else "held"] += lease.run.shared_with(usable)
        elif lease.free_at > registry.now:
            tally["cooling"] += lease.run.shared_with(usable)
    return {**tally, "free": usable.size - sum(tally.values())}
