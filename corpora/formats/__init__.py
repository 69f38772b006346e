"""One module for each file format: bytes to value types, and back. Imports no Django."""
