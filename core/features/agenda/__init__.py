"""A person's day: /agenda, the daily brief, and a platform's home page."""
