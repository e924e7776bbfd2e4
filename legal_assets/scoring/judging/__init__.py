"""Grading open answers with a model: what it is asked, how its reply is read, and how verdicts add up."""
