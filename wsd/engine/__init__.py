"""Inventories and disambiguation, on plain values. Imports no Django."""
