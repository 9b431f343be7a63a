"""Write glimmer_desktop/workspace/locales.py from Babel, so that the program itself need not carry Babel."""

import re
import textwrap
import unicodedata
from collections import defaultdict
from pathlib import Path

from babel import Locale
from babel.numbers import get_currency_symbol, get_territory_currencies

LOCALES = (
    "en_US en_GB en_CA en_AU en_NZ en_IN en_SG en_ZA en_HK en_NG de_DE de_AT de_CH fr_FR fr_CA es_ES es_MX es_AR es_CL "
    "es_CO it_IT pt_BR pt_PT nl_NL sv_SE da_DK nb_NO fi_FI pl_PL cs_CZ hu_HU ro_RO tr_TR el_GR ru_RU uk_UA id_ID "
    "ms_MY vi_VN th_TH he_IL ja_JP ko_KR zh_CN zh_TW"
)
# What people write, and the Unicode CLDR has only inside longer names.
USUAL = {"円": "jpy", "元": "cny", "원": "krw", "us$": "usd", "c$": "cad", "euro": "eur", "euros": "eur", "rs": "inr"}
TARGET = Path(__file__).parents[1] / "glimmer_desktop" / "workspace" / "locales.py"


def months(locales: list[Locale]) -> dict[str, str]:
    """The number of each month's name. A name that means two months is left out."""
    found = defaultdict(set)
    for locale in locales:
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                for number, written in locale.months[context][width].items():
                    name = written.lower().rstrip(".")
                    bare = "".join(c for c in unicodedata.normalize("NFD", name) if not unicodedata.combining(c))
                    if name.isalpha() and len(name) > 2:
                        found[name].add(number)
                        found[bare if bare.isascii() else name].add(number)
    return {name: str(min(numbers)) for name, numbers in found.items() if len(numbers) == 1}


def currencies(locales: list[Locale]) -> dict[str, str]:
    """The code for each sign. A sign that several currencies share, such as kr, stands for itself."""
    found = defaultdict(set)
    english = {}
    for locale in locales:
        code = get_territory_currencies(locale.territory or "")[0]
        english[_plain(get_currency_symbol(code, "en"))] = english[code.lower()] = code.lower()
        found[_plain(get_currency_symbol(code, locale))].add(code.lower())
    local = {sign: min(codes) if len(codes) == 1 else sign for sign, codes in found.items()}
    # A single letter, such as R, begins too many ids.
    return {sign: code for sign, code in (local | english | USUAL).items() if not re.fullmatch("[a-z]", sign)}


def _plain(sign: str) -> str:
    return unicodedata.normalize("NFKC", sign).lower().rstrip(".")


def _block(table: dict[str, str]) -> str:
    return textwrap.fill(" ".join(f"{name}={value}" for name, value in sorted(table.items())), 100)


def main() -> None:
    locales = [Locale.parse(name) for name in LOCALES.split()]
    TARGET.write_text(
        '"""The names of months and currencies, in lower case. packaging/locales.py writes this file from Babel."""\n\n'
        f'_MONTHS = """\n{_block(months(locales))}\n"""\n_CURRENCIES = """\n{_block(currencies(locales))}\n"""\n\n'
        'MONTHS = {name: int(number) for name, number in (pair.split("=") for pair in _MONTHS.split())}\n'
        "# The code that each sign or code stands for.\n"
        'CURRENCIES = dict(pair.split("=") for pair in _CURRENCIES.split())\n',
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
