"""Writing a run's results. Nothing else in probekit writes them."""
