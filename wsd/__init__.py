"""Sense inventories and disambiguation."""
