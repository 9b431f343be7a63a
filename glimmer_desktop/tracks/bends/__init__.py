"""General ways to bend a solution: some must fail a sound scenario, and some must still pass it."""
