"""The tree engine. It counts from 0 and knows no original."""
