"""What a planned cluster will cost, and what a running one does."""
