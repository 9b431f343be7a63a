"""Pictures that are drawn from a description: a receipt, a scanned page, a screenshot."""
