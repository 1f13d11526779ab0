"""The local embedding models: fetching, converting and running them."""
