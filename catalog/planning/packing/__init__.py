"""The fewest nodes that can hold the pods, if each pod may be put wherever it packs best."""
