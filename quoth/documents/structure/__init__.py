"""What the readers share: blocks, inline formatting, numbering and tables."""
