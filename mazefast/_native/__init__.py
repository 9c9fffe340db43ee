"""The modules compiled from src/."""

try:
    from . import core as core
except ImportError as error:
    raise ImportError(
        f"mazefast's compiled modules are missing from {__path__[0]}. In a checkout, build them with `pip install .`"
    ) from error
