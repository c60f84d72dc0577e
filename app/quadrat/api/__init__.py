"""What `import quadrat` offers, and the command line calls. docs/api.md describes it."""
