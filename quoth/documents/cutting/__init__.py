"""From blocks to sentences and passages."""
