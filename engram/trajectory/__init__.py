"""One agent working through one task for one user. Nothing here knows of Ray."""
