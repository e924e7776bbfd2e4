-- Scores for each value of each extra column of a task's items, such as `language` or `area`.
-- The interval is Wilson's, on the number of independent items that the spread between clusters amounts to.
CREATE VIEW scores_by_column AS
WITH keyed AS (
    SELECT task, split, item_id, entry.key AS column_name, entry.value ->> '$' AS value
    FROM (SELECT task, split, item_id, unnest(map_entries(metadata::MAP(VARCHAR, JSON))) AS entry FROM items)
    WHERE json_type(entry.value) NOT IN ('OBJECT', 'ARRAY', 'NULL')
),
scored AS (
    -- Older clients give a list for counts['name'], as map_extract does in all of them.
    SELECT *, coalesce(correct, (map_extract(counts, 'rouge1')[1] + map_extract(counts, 'rouge2')[1]
                                 + map_extract(counts, 'rougeL')[1]) / 3) AS points
    FROM scores
),
clusters AS (
    SELECT model, task, split, mode, protocol, column_name, value, cluster_id, count(*) AS size, sum(points) AS points
    FROM scored JOIN keyed USING (task, split, item_id)
    WHERE points IS NOT NULL
    GROUP BY ALL
),
sums AS (
    SELECT model, task, split, mode, protocol, column_name, value,
           sum(size)::INTEGER AS n, count(*) AS k, sum(points) / sum(size) AS share,
           sum(points * points) AS pp, sum(points * size) AS ps, sum(size * size) AS ss
    FROM clusters GROUP BY ALL
),
sized AS (
    SELECT *,
           (pp - 2 * share * ps + share * share * ss) / n / n AS variance,
           CASE WHEN k < 2 THEN NULL WHEN variance > 1e-12 THEN least(n, share * (1 - share) / variance) ELSE k END
               AS effective,
           3.841459 / effective AS pull,
           sqrt(greatest(0, pull * share * (1 - share) + pull * pull / 4)) AS margin
    FROM sums
)
SELECT model, task, split, mode, protocol, column_name, value, n,
       100 * share AS score,
       100 * (share + pull / 2 - margin) / (1 + pull) AS ci_low,
       100 * (share + pull / 2 + margin) / (1 + pull) AS ci_high,
       results.complete
FROM sized JOIN results USING (model, task, split);
