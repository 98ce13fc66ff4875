"""Files to passages that know their exact place."""
