CREATE VIEW accuracy_by_difficulty AS
SELECT s.model, s.task, s.split, s.mode, s.protocol, i.metadata ->> 'difficulty' AS difficulty,
       count(*) AS n, sum(s.correct)::INTEGER AS correct, avg(s.correct) AS accuracy
FROM scores s
JOIN items i USING (task, split, item_id)
WHERE s.correct IS NOT NULL AND (i.metadata ->> 'difficulty') IS NOT NULL
GROUP BY ALL;
