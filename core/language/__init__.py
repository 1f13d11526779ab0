"""Reading people's words with no model: the time grammar, and one folder a language."""
