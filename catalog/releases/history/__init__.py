"""A release's price history: its files, its rows, and whether one history contains another."""
