"""People's decisions, written once for every layer."""
