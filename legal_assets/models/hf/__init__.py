"""The `hf:` back end. `backend`, and all that it imports at its top, must load without torch."""
