"""The index: where passages and their vectors are kept, how they are found, and how they are kept fresh."""
