-- Did more context help? `legal-assets compare MODEL --modes 3 1` tests the gain.
SELECT model, task, split,
       round(100 * any_value(accuracy) FILTER (mode = 1), 1) AS background,
       round(100 * any_value(accuracy) FILTER (mode = 2), 1) AS current_conversation,
       round(100 * any_value(accuracy) FILTER (mode = 3), 1) AS earlier_conversations
FROM accuracy_by_mode
WHERE protocol = 'official'
GROUP BY ALL
ORDER BY ALL;
