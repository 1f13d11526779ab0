"""What every adapter is built from."""
