"""The state and the six nodes. Each node is `node(state, deps) -> Update`."""
