"""What the owner sets while Bethink runs: stored settings, and who may use each tool."""
