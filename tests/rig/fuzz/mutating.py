"""Ways to change a sample: as bytes, as XML, as JSON values, and inside a container."""

import copy
import io
import re
import zipfile
from xml.etree import ElementTree

NUMBERS = (-1, 0, 1, 9, 255, 65_536, 1_048_577, 2**31 - 1, 2**32, 2**63, 10**30)
WORDS = (
    "", " ", "\n", "\r", "\t", "\0", "\ufeff", "é", "²", "٣", "İ", "😀", "\u202e", '"', "'", "\\", "%", "{", "[", "(",
    "<", "&", ",", ";", "=", "-", ".", "..", "/", "#", "*", ":", "${", "${x}", "1e999", "NaN", "9" * 5_000,
    "0000-00-00", "9999-12-31T23:59:60-23:59", "\\ud800", "&#0;", "&#xD800;",
)  # fmt: skip
# A piece is repeated up to this many bytes, which shows work that grows faster than its input.
_GROWN = 200_000


def scrambled(data, dice, words=()):
    """The bytes with a few changed, cut out, repeated, or replaced by one of the format's `words`."""
    data = bytearray(data)
    for _ in range(dice.choice([1, 1, 2, 4])):
        at, length = dice.randrange(len(data) + 1), dice.choice([0, 1, 1, 2, 4, 12, 40])
        word = dice.choice(words if words and dice.random() < 0.7 else WORDS).encode()
        way = dice.random()
        if way < 0.4 and (found := re.compile(dice.choice([rb"\d+", rb"[\w.-]+", rb".{0,200}\n"])).search(data, at)):
            at, length = found.start(), len(found[0])
        piece, elsewhere = data[at : at + length], dice.randrange(len(data) + 1)
        if way < 0.03 or way > 0.97:
            repeated = dice.choice([piece or word, word]) or b" "
            new = repeated * (dice.choice([_GROWN // 50, _GROWN]) // len(repeated))
        else:
            number, flipped = str(dice.choice(NUMBERS)).encode(), bytes(byte ^ 1 << dice.randrange(8) for byte in piece)
            copied = data[elsewhere : elsewhere + length]
            new = dice.choice([word, word, piece + word, number, flipped, b"\xff" * length, b"", piece * 2, copied])
        data[at : at + length] = new
    return bytes(data[: dice.randrange(len(data) + 1)] if dice.random() < 0.03 else data)


def rearranged(markup, dice):
    """XML that is still well formed, with elements moved, renamed, nested, repeated or given other values."""
    root = ElementTree.fromstring(markup)
    for _ in range(dice.randint(1, 4)):
        if not (pairs := [(parent, child) for parent in root.iter() for child in parent]):
            break
        (parent, child), (_, other) = dice.choice(pairs), dice.choice(pairs)
        value = str(dice.choice([*NUMBERS, *WORDS, *other.attrib.values()])).replace("\0", "")
        match dice.randrange(7):
            case 0:
                parent.remove(child)
            case 1:
                child.append(copy.deepcopy(other))
            case 2:
                child.tag = other.tag
            case 3:
                child.text = value
            case 4 if dice.random() < 0.3:
                parent.extend([child] * (_GROWN // len(ElementTree.tostring(child))))
                break
            case 5:
                at = list(parent).index(child)
                for _ in range(dice.choice([1, 1, 2, 40])):
                    (wrapper := ElementTree.Element(other.tag, other.attrib)).append(parent[at])
                    parent[at] = wrapper
            case _ if child.attrib:
                child.set(dice.choice(list(child.attrib)), value)
    return ElementTree.tostring(root)


def revalued(value, dice, words=()):
    """A JSON value with a few of its parts replaced, renamed or removed."""
    value = copy.deepcopy(value)
    for _ in range(dice.choice([1, 1, 2, 3])):
        if not (places := list(_places(value))):
            break
        (holder, key), (source, other) = dice.choice(places), dice.choice(places)
        word, borrowed = dice.choice(words if words and dice.random() < 0.5 else WORDS), copy.deepcopy(source[other])
        old = holder.pop(key)
        alike = {int: dice.choice(NUMBERS), float: dice.choice([-1.0, 1e308]), str: f"{old}{word}"}.get(
            type(old), [old]
        )
        new = dice.choice([alike, alike, alike, word, borrowed, borrowed, dice.choice([None, True, 0.5, [], {}, 0])])
        if dice.random() < 0.1:
            continue
        if isinstance(holder, list):
            holder[key:key] = dice.choice([[new], [new], [old, old]])
        else:
            holder |= dice.choice([{key: new}, {key: new}, {word: old}, {key: old, str(other): borrowed}])
    return value


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


def restreamed(tree, dice, words=()):
    """A tree of a compound file with one of its streams scrambled, or put where a folder was."""
    tree = copy.deepcopy(tree)
    places = list(_places(tree))
    (holder, key), (source, other) = dice.choice(places), dice.choice(places)
    is_scrambled = isinstance(holder[key], bytes) and dice.random() < 0.85
    holder[key] = scrambled(holder[key], dice, words) if is_scrambled else copy.deepcopy(source[other])
    return tree


def rezipped(data, dice, favoured):
    """An archive with one member changed, most often one with `favoured` in its name. Now and then, damaged itself."""
    if dice.random() < 0.1:
        return scrambled(data, dice)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = dice.choice([name for name in members if favoured in name] if dice.random() < 0.6 else list(members))
    is_rearranged = members[name].startswith(b"<") and dice.random() < 0.75
    members[name] = (rearranged if is_rearranged else scrambled)(members[name], dice)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return file.getvalue()
