"""Named lists, a person's or a room's, with their whole history."""
