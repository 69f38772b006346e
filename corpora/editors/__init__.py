"""The editors, and the pages on which a team organises its review."""
