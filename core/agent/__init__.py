"""Tools, the loop in which a model calls them, its journal, and approvals."""
