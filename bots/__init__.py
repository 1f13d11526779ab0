"""The platforms, and the gateway that runs them. Internal."""
