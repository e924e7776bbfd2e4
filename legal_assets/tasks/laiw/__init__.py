"""LAiW: 14 Chinese legal tasks in three levels."""
