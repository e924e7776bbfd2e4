-- Items that every model gets wrong. Where they agree on another answer, the key may be at fault.
SELECT task, split, item_id, models, answer, usual_wrong_answer, left(question, 80) AS question
FROM hardest_items
WHERE protocol = 'official' AND mean_score = 0
ORDER BY answers DESC, task, item_id
LIMIT 20;
