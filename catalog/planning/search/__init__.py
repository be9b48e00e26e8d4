"""Which types and pools: `ranking` lists single pools, and `plans` makes a cluster of several."""
