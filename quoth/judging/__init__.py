"""From candidates to verdicts and one confidence."""
