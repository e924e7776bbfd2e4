"""Model back ends behind one interface."""
