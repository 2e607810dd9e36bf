"""A scheduler that hands due runs to workers. Inside it, instants are whole Unix seconds."""
