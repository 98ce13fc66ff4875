"""Mail: messages, mailboxes, and the MIME that they are written in."""
