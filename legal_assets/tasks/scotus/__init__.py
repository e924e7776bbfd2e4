"""U.S. Supreme Court oral arguments: four choice tasks in three context modes."""
