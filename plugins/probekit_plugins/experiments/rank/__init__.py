"""Words ranked by polysemy, from usages alone."""
