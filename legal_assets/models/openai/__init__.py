"""`openai:NAME`: any server that speaks the chat completions API."""
