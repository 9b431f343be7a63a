"""Documents in a workspace: a record for each, with its pages kept beside the records."""
