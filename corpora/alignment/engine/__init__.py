"""The aligners, on plain values. Imports no Django."""
