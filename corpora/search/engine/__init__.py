"""The query language and its matcher, on plain values. Imports no Django."""
