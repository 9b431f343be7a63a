"""Text and charts for people, which the window and the commands both show."""
