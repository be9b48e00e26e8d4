"""A kubelet's settings: what they do to a profile, and the files that carry them."""
