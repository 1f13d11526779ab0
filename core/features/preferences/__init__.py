"""A person's settings: their time zone and language, and plain words for all of them."""
