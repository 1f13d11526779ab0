"""What Bethink makes of each person, and how it carries itself with them."""
