"""The tagging algorithms, on plain values. Imports no Django."""
