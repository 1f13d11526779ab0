"""A person's accounts and time zone, and the owner's members."""
