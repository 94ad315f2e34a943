"""One of everything that a feature shows, so that the tests which walk every page and route reach it.

Each module here has `furnish(elder, daughter)`, which returns new rows' ids by the name of the route argument, and
may have `PAGES`, which gives each route under an elder its purpose and its arguments, and `API_PURPOSES`, which gives
the purpose of each API operation whose method does not tell it.
"""

import pkgutil
from importlib import import_module

MODULES = [import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
PAGES = {route: page for module in MODULES for route, page in getattr(module, "PAGES", {}).items()}
API_PURPOSES = {name: purpose for module in MODULES for name, purpose in getattr(module, "API_PURPOSES", {}).items()}


def furnish(elder, daughter):
    return {name: value for module in MODULES for name, value in module.furnish(elder, daughter).items()}


def pages_for(purpose):
    return {route for route, (needed, *_arguments) in PAGES.items() if needed == purpose}
