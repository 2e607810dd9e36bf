"""A run on disk: its manifest, a log per job, and content-addressed folders."""
