"""Text as plain values: folding, sentences and tokens. Imports no Django."""
