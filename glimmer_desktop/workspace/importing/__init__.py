"""Read the files that people really save, and add them to a workspace. A source file is only ever read."""
