"""From stored events or outside tables to DataFrames and estimates. Nothing here runs an agent."""
