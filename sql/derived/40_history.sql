-- The schema `archive` holds the rows of every result, current or not, by the file that they lie in.
CREATE VIEW metrics_history AS
SELECT r.result_id, r.dataset_version, r.created_at, r.is_current, r.limited, m.* EXCLUDE (filename, complete, base_model, variant, note)
FROM archive.metrics m JOIN archive.files USING (filename) JOIN result_history r USING (result_id);

CREATE VIEW scores_history AS
SELECT r.result_id, r.dataset_version, r.created_at, r.is_current, s.* EXCLUDE (filename)
FROM archive.scores s JOIN archive.files USING (filename) JOIN result_history r USING (result_id);

CREATE VIEW outputs_history AS
SELECT r.result_id, r.dataset_version, r.created_at, r.is_current, o.* EXCLUDE (filename)
FROM archive.outputs o JOIN archive.files USING (filename) JOIN result_history r USING (result_id);

UPDATE lineage SET result_id = r.result_id, prompt_version = r.prompt_version
FROM result_history r
WHERE r.is_current AND r.model = lineage.model AND r.task = lineage.task AND r.split = lineage.split;

CREATE VIEW lineage_history AS
SELECT r.result_id, r.previous_result_id, r.is_current, r.cause,
       l.* EXCLUDE (filename, result_id) REPLACE (r.prompt_version AS prompt_version)
FROM archive.lineage l JOIN archive.files f USING (filename) JOIN result_history r ON r.result_id = f.result_id;

-- Several files can hold one version, and any of them will do.
CREATE VIEW items_history AS
SELECT v.dataset_version, i.* EXCLUDE (filename)
FROM archive.items i
JOIN (
    SELECT dataset_version, min(filename) AS filename
    FROM archive.files JOIN result_history USING (result_id)
    WHERE name = 'items'
    GROUP BY task, split, dataset_version
) v USING (filename);

CREATE VIEW score_changes AS
WITH sides AS (
    SELECT r.result_id, r.previous_result_id, r.dataset_version, r.created_at, r.is_current,
           s.* EXCLUDE (result_id, dataset_version, created_at, is_current),
           s.result_id = r.result_id AS later
    FROM (
        SELECT *, unnest([result_id, previous_result_id]) AS side FROM result_history WHERE previous_result_id IS NOT NULL
    ) r
    JOIN scores_history s ON s.result_id = r.side
)
SELECT model, task, split, result_id, previous_result_id, dataset_version, created_at, is_current, item_id, mode, protocol,
       CASE WHEN bool_and(later) THEN 'added' WHEN bool_or(later) THEN 'changed' ELSE 'removed' END AS change,
       any_value(predicted) FILTER (NOT later) AS predicted_before,
       any_value(predicted) FILTER (later) AS predicted_after,
       any_value(correct) FILTER (NOT later) AS correct_before,
       any_value(correct) FILTER (later) AS correct_after,
       any_value(counts) FILTER (NOT later) AS counts_before,
       any_value(counts) FILTER (later) AS counts_after,
       max(sample) AS sample
FROM sides
-- A reply of a run without sampling pairs with the first sample of a run with it.
GROUP BY model, task, split, result_id, previous_result_id, dataset_version, created_at, is_current, item_id, mode, protocol,
         coalesce(sides.sample, 0)
HAVING change <> 'changed' OR predicted_before IS DISTINCT FROM predicted_after OR counts_before IS DISTINCT FROM counts_after;

CREATE VIEW result_changes AS
WITH headlines AS (
    SELECT result_id, avg(value) AS score FROM metrics_history WHERE metric = 'score' AND protocol = 'official' GROUP BY ALL
)
SELECT model, task, split, created_at, cause, cause_detail,
       earlier.score AS score_before, later.score AS score_after, later.score - earlier.score AS difference,
       items_added, items_removed, items_changed, prompts_changed, replies_changed, verdicts_changed,
       r.result_id, previous_result_id, is_current
FROM result_history r
LEFT JOIN headlines earlier ON earlier.result_id = r.previous_result_id
LEFT JOIN headlines later ON later.result_id = r.result_id
WHERE previous_result_id IS NOT NULL;

-- created_at is in UTC, and so is a `since` that names no time zone.
CREATE MACRO changes_since(since) AS TABLE
FROM result_changes WHERE created_at >= since::VARCHAR::TIMESTAMP ORDER BY created_at, model, task, split;
