"""What to do next: call a tool, answer or refuse."""
