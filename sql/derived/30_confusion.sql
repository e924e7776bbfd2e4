CREATE VIEW confusion AS
SELECT s.model, s.task, s.split, s.mode, s.protocol, i.answer, s.predicted, count(*) AS n,
       count(*) / sum(count(*)) OVER (PARTITION BY s.model, s.task, s.split, s.mode, s.protocol, i.answer) AS share
FROM scores s
JOIN items i USING (task, split, item_id)
-- Only a task that reads a letter or label out of the reply counts unreadable ones.
WHERE s.unreadable IS NOT NULL AND s.correct IS NOT NULL
GROUP BY s.model, s.task, s.split, s.mode, s.protocol, i.answer, s.predicted;
