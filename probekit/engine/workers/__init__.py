"""Where the work is done: on this machine's devices and cores, or on a Dask cluster."""
