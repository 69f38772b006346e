"""The platform: small Django apps, and the plain Python that they stand on."""
