"""A fitted tree, its columns, and the one `predict`."""
