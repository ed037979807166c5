"""R's random numbers, and caret's folds and scores."""
