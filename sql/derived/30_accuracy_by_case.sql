CREATE VIEW accuracy_by_case AS
SELECT model, task, split, mode, protocol, cluster_id AS case_id,
       count(*) AS n, sum(correct)::INTEGER AS correct, avg(correct) AS accuracy
FROM scores
WHERE correct IS NOT NULL
GROUP BY ALL;
