"""A study in words, tables and plots: the report, the ledger and the sample for review."""
