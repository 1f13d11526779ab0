"""How much an import reads, so that no file can take all memory or time."""

LONGEST_TEXT = 4_000_000
"""Characters in a message, a line or a JSON string."""
LARGEST_RECORD = 64_000_000
"""Characters in one JSON record, such as a conversation."""
MOST_TOKENS = 3_000_000
"""JSON tokens in one record."""
DEEPEST = 200
LONGEST_KEY = 2000
MOST_BYTES = 4 * 2**30
MOST_LINES = 10_000_000
MOST_MESSAGES = 2_000_000
MOST_COMPRESSION = 200
"""How many times its own size a zip may unpack to, beyond `ALWAYS_UNPACKED` bytes."""
ALWAYS_UNPACKED = 100 * 2**20
