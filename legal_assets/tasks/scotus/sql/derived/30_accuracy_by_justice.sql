CREATE VIEW accuracy_by_justice AS
SELECT s.model, s.task, s.split, s.mode, s.protocol, i.metadata ->> 'speaker' AS justice,
       count(*) AS n, sum(s.correct)::INTEGER AS correct, avg(s.correct) AS accuracy
FROM scores s
JOIN items i USING (task, split, item_id)
WHERE s.correct IS NOT NULL AND starts_with(s.task, 'scotus_') AND contains(lower(i.metadata ->> 'speaker'), 'justice')
GROUP BY ALL;
