"""The HTML report: one page to hand to a colleague."""
