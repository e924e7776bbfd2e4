# Named models, for `legal-assets run --model NAME`. A models.yaml in your working directory or in the home comes
# before this one; copy an entry there to change it. Keys never stand in these files. See docs/models.md.
models:
  # The model of the published oral-argument runs. Its weights take 145 GB and are spread over as many GPUs as needed.
  qwen2.5-72b:
    model: hf:Qwen/Qwen2.5-72B-Instruct
    folder: qwen_models/Qwen_Qwen2.5-72B-Instruct
    settings:
      dtype: bfloat16

  # The same weights under vLLM in this process.
  qwen2.5-72b-vllm:
    model: vllm:Qwen/Qwen2.5-72B-Instruct
    folder: qwen_models/Qwen_Qwen2.5-72B-Instruct
    settings:
      dtype: bfloat16

  # The same model behind `vllm serve Qwen/Qwen2.5-72B-Instruct --tensor-parallel-size 4`.
  vllm-server:
    model: openai:Qwen/Qwen2.5-72B-Instruct
    settings:
      base_url: http://localhost:8000/v1
      api_key_env: VLLM_API_KEY
      price: {input: 0, output: 0}

  # Prices are US dollars for a million tokens. They change, so check them against the provider's list.
  # These are from November 2026, for the standard tier and a short context.
  gpt-6-luna:
    model: openai:gpt-6-luna
    settings:
      price: {input: 0.10, cached_input: 0.01, cache_write: 0.125, output: 0.50}

  # Listed for retirement in January 2027. It does not reason, so a dry run need not allow for that.
  gpt-4o-mini:
    model: openai:gpt-4o-mini
    settings:
      reasoning_tokens: 0
      price: {input: 0.15, cached_input: 0.075, output: 0.60}

  # Two invented systems' answers to the sample's contract review. The second invents a clause and misquotes another.
  invented-careful: predictions:sample/fields/invented_careful_system.csv
  invented-hasty: predictions:sample/fields/invented_hasty_system.csv
