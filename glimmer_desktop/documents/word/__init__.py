"""Word's .docx files."""
