"""Programs that each read one kind of file, run by `core.files.isolation`. They import little, to start fast."""
