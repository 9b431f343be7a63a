"""The ZIP archive that a Word file is, and the links between its parts."""

import io
import posixpath
import zlib
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, fromstring
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from ..document import UnreadableError
from ..limits import MAX_MARKUP, MAX_UNPACKED, require_size

DAMAGED = "It is damaged. Open it in Word or LibreOffice and save it again, or get a new copy."
_FAULTS = (BadZipFile, KeyError, zlib.error, EOFError, NotImplementedError, ValueError, OSError)
_ENCRYPTED = 1


class Link(NamedTuple):
    """What one part refers to."""

    kind: str
    # A member of the archive, or if `external` an address, which is never opened.
    target: str
    external: bool


class Package:
    """An archive of Office's, read within the limits on unpacked size."""

    def __init__(self, data: bytes) -> None:
        try:
            self._archive = ZipFile(io.BytesIO(data))
        except _FAULTS as error:
            raise UnreadableError(DAMAGED) from error
        # The names of parts are not case sensitive.
        self._members = {member.filename.lower().replace("\\", "/"): member for member in self._archive.infolist()}
        self._markup = 0

    def read(self, name: str) -> bytes:
        try:
            member = self._members[name.lower()]
            require_size(member.file_size, MAX_UNPACKED, "Unpacked, it is")
            if member.flag_bits & _ENCRYPTED:
                raise UnreadableError("It is encrypted with a password. Unpack it, and import what it holds.")
            if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise UnreadableError(DAMAGED)
            with self._archive.open(member) as file:
                return file.read(member.file_size)  # With a size, no more than the stated size is unpacked.
        except _FAULTS as error:
            raise UnreadableError(DAMAGED) from error

    def xml(self, name: str) -> Element:
        """A part's XML without its namespaces, of which Word's strict and usual forms have different ones."""
        self._markup += member.file_size if (member := self._members.get(name.lower())) else 0
        require_size(self._markup, MAX_MARKUP, "Unpacked, its text is")
        try:
            root = fromstring(self.read(name))
        except (ParseError, ValueError, LookupError) as error:
            raise UnreadableError(DAMAGED) from error
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            if element.attrib:
                element.attrib = {_plain(key): value for key, value in element.items()}
        return root

    def links(self, name: str = "") -> dict[str, Link]:
        """What a part refers to, by the ids that its XML uses. With no name, what the archive itself does."""
        folder, file = posixpath.split(name)
        if (listing := posixpath.join(folder, "_rels", f"{file}.rels")).lower() not in self._members:
            return {}
        return {
            link.get("Id", ""): Link(
                link.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", "")))).lstrip("/"),
                link.get("TargetMode") == "External",
            )
            for link in self.xml(listing)
        }


def _plain(attribute: str) -> str:
    """An attribute's name without its namespace. One that holds the id of a link starts with `r:`."""
    namespace, _, name = attribute.rpartition("}")
    return f"r:{name}" if namespace.endswith("relationships") else name


def value_at(element: Element | None, path: str, default: str = "") -> str:
    found = None if element is None else element.find(path)
    return default if found is None else found.get("val", default)


def is_on(element: Element, path: str) -> bool:
    return element.find(path) is not None and value_at(element, path) not in ("0", "false", "off")
