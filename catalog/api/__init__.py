"""The library: a request in, a typed result and its notes out. `catalog` exports these."""
