"""Screening: quick scores, with margins for their errors, rule out nearly every cut."""
