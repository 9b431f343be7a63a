"""A local agent console and capability bench for Muse Glimmer."""

__version__ = "0.2.0"
