"""What the arcs alone decide: moral graphs, orderings, widths, junction trees and d-separation."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
