"""The solvers, plots and live figures behind the mlviz lessons. `__init__.pyi` lists the names.

Each loads at first use, so that Jupyter's server and the `mlviz` command need no numpy.
"""

import lazy_loader

__version__ = "0.2.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
