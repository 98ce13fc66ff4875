"""Which files are read, and by which reader."""
