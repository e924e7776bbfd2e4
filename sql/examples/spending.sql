-- What did each model's stored answers take?
SELECT model, sum(requests) AS requests, sum(prompt_tokens) AS prompt_tokens, sum(output_tokens) AS output_tokens,
       round(sum(seconds), 1) AS seconds, round(sum(cost_usd), 4) AS cost_usd
FROM cost
GROUP BY model
ORDER BY cost_usd DESC, seconds DESC, model;
