"""Getting vectors for usages, from the cache or else from the workers."""
