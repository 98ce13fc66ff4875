"""From a message and the conversation to a `Query`: guards, parts, follow-ups and arithmetic."""
