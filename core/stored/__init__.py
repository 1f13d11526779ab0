"""The settings that the owner stores in the database."""
