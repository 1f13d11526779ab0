"""Local tools: a folder with a manifest, and a program that speaks JSON lines. See docs/run/local-tools.md."""
