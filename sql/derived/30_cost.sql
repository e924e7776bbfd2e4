CREATE VIEW cost AS
SELECT model, task, split, count(*) AS requests,
       sum(prompt_tokens)::BIGINT AS prompt_tokens, sum(output_tokens)::BIGINT AS output_tokens,
       sum(seconds) AS seconds, sum(cost_usd) AS cost_usd
FROM outputs
GROUP BY ALL;
