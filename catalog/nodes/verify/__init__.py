"""Real nodes against what the catalogue predicts for them."""
