"""The concordance, and statistics."""
