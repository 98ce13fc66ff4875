"""The planner that asks a chat model, and checks what it says."""
