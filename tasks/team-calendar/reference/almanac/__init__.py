"""A calendar that keeps wall times, and works out instants only when asked."""
