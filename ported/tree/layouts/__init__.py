"""The ways to keep a table so that each node can read its columns in sorted order."""
