"""Contract review: a table with a row for each contract and a column for each field."""
