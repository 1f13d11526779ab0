"""One folder a feature, named as in `core.features`: its routes, pages and templates."""
