"""Installs, updates, removes and diagnoses the Seams plugin."""

__all__ = ["doctor"]


# On first use, because install.sh imports this package before click is to be had.
def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return __import__(f"{__name__}.diagnosis", fromlist=["doctor_with"]).doctor_with()
