"""The app's icon in each platform's format, all drawn from resources/icon.svg."""

import struct
import sys
from pathlib import Path

from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

_SOURCE = Path(__file__).resolve().parents[1] / "resources" / "icon.svg"
_ICO_SIZES = (16, 24, 32, 48, 64, 256)
_ICNS_TYPES = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512, b"ic10": 1024}


def write(folder: Path) -> Path:
    """Write SIZE.png, app.ico and app.icns, and return the one that this platform's program carries."""
    folder.mkdir(parents=True, exist_ok=True)
    pictures = {size: _draw(size, folder / f"{size}.png") for size in {*_ICO_SIZES, *_ICNS_TYPES.values()}}
    (folder / "app.ico").write_bytes(_ico(pictures))
    (folder / "app.icns").write_bytes(_icns(pictures))
    return folder / ("app.icns" if sys.platform == "darwin" else "app.ico")


def _draw(size: int, path: Path) -> bytes:
    image = QImage(size, size, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(_SOURCE)).render(painter)
    image.save(str(path))
    return path.read_bytes()


def _ico(pictures: dict[int, bytes]) -> bytes:
    head, body = struct.pack("<3H", 0, 1, len(_ICO_SIZES)), b""
    for size in _ICO_SIZES:
        offset = 6 + 16 * len(_ICO_SIZES) + len(body)
        head += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(pictures[size]), offset)
        body += pictures[size]
    return head + body


def _icns(pictures: dict[int, bytes]) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return kind + struct.pack(">I", 8 + len(data)) + data

    return chunk(b"icns", b"".join(chunk(kind, pictures[size]) for kind, size in _ICNS_TYPES.items()))
