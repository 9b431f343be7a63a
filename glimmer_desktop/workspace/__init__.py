"""Named collections of records, in SQLite."""
