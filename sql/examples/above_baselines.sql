-- How far is each model above the best baseline, which reads no law at all?
WITH tasks AS (
    SELECT model, task, split, avg(value) AS score FROM metrics WHERE metric = 'score' AND protocol = 'official' GROUP BY ALL
),
best AS (
    SELECT task, split, arg_max(model, score) AS baseline, max(score) AS baseline_score
    FROM tasks WHERE starts_with(model, 'baseline:') GROUP BY ALL
)
SELECT task, split, model, round(score, 1) AS score, baseline, round(score - baseline_score, 1) AS lead
FROM tasks LEFT JOIN best USING (task, split)
WHERE NOT starts_with(model, 'baseline:')
ORDER BY task, split, lead DESC;
