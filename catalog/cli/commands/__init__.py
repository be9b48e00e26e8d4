"""Each command: its options, one call and one renderer."""
