"""Import a folder of ten-page PDFs beside pypdfium2's bare text extraction, import it again, and search it.

    python -m benchmarks.documents [FILES]...

The default is 1,000 files. `1000 10000` shows how time and memory grow.
"""

import os
import random
import sys
import tempfile
import textwrap
import time
from contextlib import closing
from itertools import accumulate
from pathlib import Path

from glimmer_desktop.storage.folder import HOME_VARIABLE
from glimmer_desktop.tools.defined import ROOM
from glimmer_desktop.tools.documents import SearchPages
from glimmer_desktop.tools.effects import Use
from glimmer_desktop.workspace.saved import SavedWorkspace
from tests.documents.making import pdf

from .timing import OURS, ROOT, heading, measure, row

MOST_TIMES_BARE, MOST_SEARCH_SECONDS = 2, 0.1
FILES, PAGES, WORDS_A_PAGE = 1000, 10, 450
COMMON = "the of and to tenant shall in landlord any lease or by premises rent notice days pay within period term"
CLAUSE = "Either party may terminate this lease early by giving ninety days written notice."
SEARCHES = {
    "a rare word": "ninety",
    "a question": "When can the tenant terminate the lease early, and with how many days notice?",
    "a word on every page": "tenant",
    "five words on every page": "tenant shall pay rent within days",
    "common words and one on no page": "landlord premises rent zebra",
}
BARE = """
import pathlib, sys, pypdfium2
for path in pathlib.Path(sys.argv[1]).iterdir():
    document = pypdfium2.PdfDocument(path)
    for page in document:
        page.get_textpage().get_text_range()
    document.close()
"""


def write_folder(folder: Path, count: int) -> None:
    """Pages of 20,000 words, drawn as often as in a language. One page in the middle has the clause."""
    chance = random.Random(1)
    syllables = [consonant + vowel for consonant in "bcdfglmnprstv" for vowel in "aeiou"]
    words = [*COMMON.split(), *("".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(20_000))]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    folder.mkdir()
    for number in range(count):
        pages = [" ".join(chance.choices(words, cum_weights=weights, k=WORDS_A_PAGE)) for _ in range(PAGES)]
        if number == count // 2:
            pages[6] += f". {CLAUSE}"
        (folder / f"lease-{number}.pdf").write_bytes(pdf(*(textwrap.fill(page, 90) for page in pages)))


def search_seconds(workspace: SavedWorkspace, query: str) -> float:
    """The median of five calls of the model's tool."""
    times = []
    for _ in range(5):
        began = time.perf_counter()
        found = SearchPages(page=20).plan(Use(workspace, "", {"collection": "leases", "query": query}, ROOM)).result
        times.append(time.perf_counter() - began)
    if not found["passages"] or ("ninety" in query or "terminate" in query) != ("ninety" in str(found["passages"][0])):
        sys.exit(f"The search for {query!r} did not find what it should.")
    return sorted(times)[2]


def figures_for(count: int) -> tuple[dict[str, str], bool]:
    """The figures by their labels, and whether they meet the targets."""
    with tempfile.TemporaryDirectory() as name:
        scratch, variables = Path(name), {"PYTHONPATH": str(ROOT)}
        write_folder(folder := scratch / "leases", count)
        measure([*OURS, "records", "import", "Warm", folder / "lease-0.pdf"], scratch, variables)
        bare, _ = measure([sys.executable, "-c", BARE, folder], scratch)
        first, again = (measure([*OURS, "records", "import", "W", folder], scratch, variables)[0] for _ in range(2))
        os.environ[HOME_VARIABLE] = str(scratch / "home")
        with closing(SavedWorkspace("W")) as workspace:
            searches = {label: search_seconds(workspace, query) for label, query in SEARCHES.items()}
    figures = {
        "pypdfium2's bare text extraction": f"{bare.wall:.1f} s",
        "`records import`, with its index": f"{first.wall:.1f} s",
        "Times the bare extraction": f"{first.wall / bare.wall:.2f}×",
        "Times its CPU": f"{first.cpu / bare.cpu:.2f}×",
        "Peak memory of the import": f"{first.megabytes:.0f} MB",
        "Importing again, with no change": f"{again.wall:.2f} s",
        **{f"Search for {label}": f"{seconds:.3f} s" for label, seconds in searches.items()},
    }
    return figures, first.wall <= MOST_TIMES_BARE * bare.wall and max(searches.values()) < MOST_SEARCH_SECONDS


def main(words: list[str]) -> int:
    results = {count: figures_for(count) for count in [*map(int, words)] or [FILES]}
    heading("", *(f"{count:,} files" for count in results))
    for label in next(iter(results.values()))[0]:
        row(label, *(figures[label] for figures, _ in results.values()))
    return int(FILES in results and not results[FILES][1])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
