CREATE VIEW hardest_items AS
SELECT task, split, item_id, protocol, models, answers, mean_score, usual_wrong_answer, question, answer, flags
FROM (
    SELECT task, split, item_id, protocol, count(DISTINCT model) AS models, count(*) AS answers, avg(score) AS mean_score,
           mode(wrong_answer ORDER BY wrong_answer) AS usual_wrong_answer
    FROM (
        -- An item's samples are one answer, so that a sampled model weighs no more than another.
        SELECT model, task, split, item_id, mode, protocol, avg(score) AS score,
               mode(predicted ORDER BY predicted) FILTER (correct = 0) AS wrong_answer
        FROM scores
        WHERE NOT starts_with(model, 'baseline:')
        GROUP BY ALL
    )
    GROUP BY ALL
)
JOIN items USING (task, split, item_id)
ORDER BY mean_score, answers DESC, task, split, item_id, protocol;
