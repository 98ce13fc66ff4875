"""The state machine: its edges, how it is built and drawn, and its threads."""
