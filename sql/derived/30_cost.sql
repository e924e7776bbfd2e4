-- The cost is the result's own, which includes rotated questions and is null where a price is not known.
CREATE VIEW cost AS
SELECT model, task, split, o.requests, o.prompt_tokens, o.output_tokens, seconds, r.cost_usd,
       right_answers, r.cost_usd / nullif(right_answers, 0) AS cost_per_right_answer
FROM (
    SELECT model, task, split, count(*) AS requests,
           sum(prompt_tokens)::BIGINT AS prompt_tokens, sum(output_tokens)::BIGINT AS output_tokens,
           sum(seconds) AS seconds
    FROM outputs GROUP BY ALL
) o
JOIN results r USING (model, task, split)
LEFT JOIN (
    SELECT model, task, split, sum(correct) AS right_answers FROM scores WHERE protocol = 'official' GROUP BY ALL
) USING (model, task, split);
