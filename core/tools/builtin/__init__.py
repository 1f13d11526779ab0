"""The tools that come with Bethink. Each is off until it is configured."""
