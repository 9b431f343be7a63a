"""What can be fuzzed. A target takes dice, and gives a file's name, its bytes, and a check that reads them."""

from . import documents, records

TARGETS = {
    "word": documents.word,
    "mail": documents.mail,
    "pages": documents.pages,
    "tables": records.tables,
    "bench": records.bench,
}
