"""From a verdict to the sentences, list or section to quote."""
