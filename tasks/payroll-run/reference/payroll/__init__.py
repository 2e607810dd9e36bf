"""Weekly payroll, kept as a list of entries. Money is in cents, and moments are minutes since 1970."""
