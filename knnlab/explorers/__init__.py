"""Live pictures. Each takes a lesson's data or your own, and owns its state."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
