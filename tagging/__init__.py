"""Words, tags and lemmas."""
