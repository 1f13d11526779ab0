"""Speaking first. Code decides whether there is anything to say, and only then does a model word it."""
