"""Who is talking, and whether they may."""
