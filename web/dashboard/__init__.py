"""The dashboard. A page is a route that calls the functions of web/api, and a template."""
