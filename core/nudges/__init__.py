"""What may be worth saying first, and the one gate that all of it must pass."""
