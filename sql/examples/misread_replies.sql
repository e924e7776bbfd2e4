-- Replies that the two protocols read differently, or that neither can read.
SELECT model, task, item_id, mode, left(output, 80) AS reply, answer, predicted, corrected_predicted
FROM answers
WHERE (model, task, split, item_id) IN (SELECT (model, task, split, item_id) FROM unreadable_replies)
   OR lower(predicted) <> lower(corrected_predicted)
ORDER BY model, task, item_id, mode
LIMIT 20;
