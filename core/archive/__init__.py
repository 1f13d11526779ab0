"""History coming in from files, and everything that a person owns going out."""
