"""Beads and word links."""
