"""The `hf:` back end. Only `backend` and `identity` may be imported without loading torch."""
