"""`vllm:ID_OR_FOLDER`: a model under vLLM, started and ended by this process."""
