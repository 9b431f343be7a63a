"""Where the shipped data is."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel and the executable carry the three folders inside the package; a checkout has them beside it.
_ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

RESOURCES = _ROOT / "resources"
TRACKS = _ROOT / "tracks"
CONFORMANCE = _ROOT / "conformance"
