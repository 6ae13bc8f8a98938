"""Encoders and the cache without the registry, which needs probekit to be installed."""

from probekit import Named
from probekit.engine.cache.keys import identity
from probekit.engine.encoding.cached import CachedEncoder
from probekit.engine.workers.machines import Order
from probekit.engine.workers.this_machine import ThisMachine
from probekit_plugins.encoders import COMPONENTS

BY_NAME = {component.name: component for component in COMPONENTS}


def encoder(name, **options):
    factory, options = BY_NAME[name].load(), {**BY_NAME[name].defaults, **options}
    return Named(name, name, factory(**options), options, factory)


def into_the_cache(named, usages, device, precision="float32", depth=None):
    """Returns the function that reads some of the usages' vectors back."""
    depth, machine = depth or len(named.component.layers()), ThisMachine(device)
    cached = CachedEncoder(Order(named, identity(named), precision, depth), usages, machine)
    cached.fill("")
    machine.close()
    return lambda some: cached.read(some, range(depth))[1]
