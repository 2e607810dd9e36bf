"""A wiki whose every edition stays readable."""
