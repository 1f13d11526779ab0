"""What the dashboard's pages share. A page is a template, and a route that calls its feature's API functions."""
