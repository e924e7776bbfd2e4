CREATE VIEW accuracy_by_conversation AS
SELECT s.model, s.task, s.split, s.mode, s.protocol, s.cluster_id AS case_id,
       (i.metadata ->> 'conversation_id')::INTEGER AS conversation_id,
       count(*) AS n, sum(s.correct)::INTEGER AS correct, avg(s.correct) AS accuracy
FROM scores s
JOIN items i USING (task, split, item_id)
WHERE starts_with(s.task, 'scotus_')
GROUP BY ALL;
