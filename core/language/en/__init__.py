"""English words and cues."""
