"""Local tools: a folder with a manifest, and a program that speaks JSON lines. docs/local-tools.md is the contract."""
