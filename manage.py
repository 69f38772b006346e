#!/usr/bin/env python
"""The `carmel` command, from a checkout."""

from carmel_site.cli import main

if __name__ == "__main__":
    main()
