#!/usr/bin/env python
"""The same as the `weilu` command."""

from config.cli.main import main

if __name__ == "__main__":
    main()
