"""The parallel reader and the word card."""
