"""PDF files. `calls.py` is the app's side; the other modules run in a process of their own, with PDFium."""
