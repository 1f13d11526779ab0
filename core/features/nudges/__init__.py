"""Speaking first: what may be worth saying, the gate that it must pass, and its wording."""
