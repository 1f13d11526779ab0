"""What Bethink can do. A chat command lives beside its skill."""
