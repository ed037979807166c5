"""The shapes of a criterion, and their contract."""
