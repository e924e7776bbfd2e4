CREATE VIEW option_order AS
SELECT model, task, split, mode, letter, count(*) AS picks,
       count(*) / sum(count(*)) OVER (PARTITION BY model, task, split, mode) AS share
FROM rotations
GROUP BY model, task, split, mode, letter;
