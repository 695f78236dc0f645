"""Nearest-neighbor methods, written to be read."""

import lazy_loader

# Each name in __init__.pyi is imported on first use, so that a lesson loads only what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
