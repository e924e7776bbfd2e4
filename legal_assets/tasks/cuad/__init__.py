"""CUAD, the Contract Understanding Atticus Dataset: a review table with marked clauses and official scores."""
