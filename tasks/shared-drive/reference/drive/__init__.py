"""A shared drive whose every fact is kept with the revisions for which it held."""
