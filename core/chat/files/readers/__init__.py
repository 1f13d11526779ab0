"""Programs that each read one kind of file, run by `core.chat.files.isolation`. They import little, to start fast."""
