"""Messages: .eml files, mailboxes and Outlook's .msg files."""
