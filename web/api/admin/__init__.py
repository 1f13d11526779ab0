"""The routes under /v1/admin, which are the owner's."""
