-- Scores for each value of each extra column of a task's items, such as `language` or `area`. The report and
-- `legal_assets.breakdown` both read this view.
-- The interval is Wilson's, on the number of independent items that the spread between clusters amounts to.
CREATE VIEW scores_by_column AS
WITH keyed AS (
    SELECT task, split, item_id, entry.key AS column_name, entry.value ->> '$' AS value
    FROM (SELECT task, split, item_id, unnest(map_entries(metadata::MAP(VARCHAR, JSON))) AS entry FROM items)
    WHERE json_type(entry.value) NOT IN ('OBJECT', 'ARRAY', 'NULL')
),
counted AS (
    -- Older clients give a list for counts['name'], as map_extract does in all of them.
    SELECT *, map_extract(counts, 'points')[1] AS graded, map_extract(counts, 'size')[1] AS weight,
           CASE WHEN graded IS NOT NULL AND weight IS NOT NULL THEN 'judge''s grade'
                WHEN correct IS NOT NULL THEN 'accuracy'
                WHEN map_extract(counts, 'rouge1')[1] IS NOT NULL THEN 'word overlap' END AS metric
    FROM scores
),
-- An item earns `points` of `size`. Its samples are averaged.
scored AS (
    SELECT model, task, split, mode, protocol, metric, cluster_id, item_id,
           avg(CASE metric WHEN 'judge''s grade' THEN graded WHEN 'accuracy' THEN correct ELSE score / 100 END) AS points,
           avg(CASE metric WHEN 'judge''s grade' THEN weight ELSE 1 END) AS size
    FROM counted WHERE metric IS NOT NULL GROUP BY ALL
),
clusters AS (
    SELECT model, task, split, mode, protocol, metric, column_name, value, cluster_id,
           count(*) AS items, sum(size) AS size, sum(points) AS points
    FROM scored JOIN keyed USING (task, split, item_id)
    WHERE points IS NOT NULL
    GROUP BY ALL
),
sums AS (
    SELECT model, task, split, mode, protocol, metric, column_name, value,
           sum(items)::INTEGER AS n, count(*) AS k, sum(size) AS whole, sum(points) / sum(size) AS mean,
           sum(points * points) AS pp, sum(points * size) AS ps, sum(size * size) AS ss
    FROM clusters GROUP BY ALL
),
sized AS (
    -- The faults of a rubric can take a mean below 0.
    SELECT *, greatest(0, mean) AS share,
           (pp - 2 * mean * ps + mean * mean * ss) / whole / whole AS variance,
           CASE WHEN k < 2 THEN NULL
                WHEN least(variance, share * (1 - share)) > 1e-12 THEN least(n, share * (1 - share) / variance)
                ELSE k END AS effective,
           3.841459 / effective AS pull,
           sqrt(greatest(0, pull * share * (1 - share) + pull * pull / 4)) AS margin
    FROM sums
)
SELECT model, task, split, mode, protocol, column_name, value, n,
       100 * share AS score,
       100 * (share + pull / 2 - margin) / (1 + pull) AS ci_low,
       100 * (share + pull / 2 + margin) / (1 + pull) AS ci_high,
       results.complete, metric
FROM sized JOIN results USING (model, task, split);
