"""The course's data. Every loader and generator returns a table `X` and its target `y`."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
