"""The shipped recipes, installed as `probekit_recipes`."""
