"""Words, and descriptions of tables and figures, for what `probekit.analysis` has measured."""
