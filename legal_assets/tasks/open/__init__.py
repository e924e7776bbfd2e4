"""Open questions with a reference answer or a rubric, from users' tables and public benchmarks."""
