"""The llama-server that the app installs, starts and stops itself."""
