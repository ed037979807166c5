"""What every learner shares: how it is declared, its rows, and the search over its settings."""
