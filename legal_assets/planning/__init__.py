"""What is wanted against what is stored, standing orders, and what a run would cost."""
