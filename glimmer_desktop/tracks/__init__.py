"""Track files, their checks, and the verdicts that follow from them."""
