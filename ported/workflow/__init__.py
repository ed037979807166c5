"""From a table to a tested, saved model: column roles, folds, saving and loading."""
