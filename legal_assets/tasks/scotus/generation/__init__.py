"""New questions from a transcript. Pure functions: a case's questions depend on that case and the seed alone."""
