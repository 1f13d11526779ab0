"""The `bethink` command and the wiring. Its commands are public; its Python names are internal."""
