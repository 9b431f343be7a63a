"""Read files into documents of numbered pages, and draw those pages. Nothing here needs Qt or SQL."""

# The executable has no Python to start, so with this argument it becomes the process that runs PDFium.
PDF_WORKER_FLAG = "--pdf-worker"
