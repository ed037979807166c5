"""The learner without quirks, behind `TreeClassifier` and `ported fit`. It needs no extra."""
