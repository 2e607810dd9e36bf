"""Table bookings. Each venue is one document, changed under a lock. Moments are seconds since 1970."""
