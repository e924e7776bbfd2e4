"""Users' own tasks: a table of questions, a task file that describes one, or a LegalBench folder."""
