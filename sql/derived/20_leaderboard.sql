-- A task is the mean of its modes, a level the mean of its tasks, and the total the mean of the levels.
-- So each row is a weighted sum of headline scores, and its interval is the same sum over their resamples.
CREATE TABLE leaderboard AS
WITH task_levels AS (
    -- In the same SELECT as the unnest, DISTINCT would look at the struct's first field only.
    SELECT DISTINCT * FROM (SELECT benchmark, unnest(benchmark_levels, recursive := true) FROM datasets)
),
shares AS (
    SELECT *, 1 / count(*) OVER (PARTITION BY benchmark, level) AS share FROM task_levels
),
weights AS (
    SELECT benchmark, level, task, share FROM shares WHERE level <> 'total'
    UNION ALL
    SELECT benchmark, 'total', task, share / count(DISTINCT level) OVER (PARTITION BY benchmark) FROM shares
    -- A benchmark that has a level named `total` takes its total from that level alone.
    WHERE level = 'total' OR benchmark NOT IN (SELECT benchmark FROM shares WHERE level = 'total')
),
headlines AS (
    SELECT *, count(*) OVER (PARTITION BY model, task, split, protocol) AS modes FROM task_scores
),
terms AS (
    SELECT w.benchmark, h.model, h.split, h.protocol, w.level, h.task, h.mode, h.value, h.ci_low, h.ci_high,
           w.share / h.modes AS weight, h.complete, h.reviews, h.review_doubt, r.complete AS whole_result,
           r.limited, r.stale, r.failed, r.sound,
           r.stale_reason,
           (SELECT count(*) FROM sealed_uses u WHERE u.task = h.task AND u.split = h.split) AS uses
    FROM headlines h
    JOIN results r USING (model, task, split)
    JOIN weights w ON w.benchmark = r.benchmark AND w.task = h.task
),
draws AS (
    SELECT t.benchmark, t.model, t.split, t.protocol, level, weight, deviations
    FROM terms t
    JOIN resamples s ON s.model = t.model AND s.task = t.task AND s.split = t.split AND s.protocol = t.protocol
        AND s.mode IS NOT DISTINCT FROM t.mode
),
-- The root mean square of the weighted sum, multiplied out, which spares a row for each resample.
spreads AS (
    SELECT benchmark, model, split, protocol, level, sqrt(greatest(0,
               sum(a.weight * b.weight * list_inner_product(a.deviations, b.deviations) / len(a.deviations))
           )) AS half_width
    FROM draws a JOIN draws b USING (benchmark, model, split, protocol, level)
    -- The resamples are those of the judge's score.
    ANTI JOIN (FROM terms WHERE reviews IS NOT NULL) USING (benchmark, model, split, protocol, level)
    GROUP BY ALL
),
sums AS (
    SELECT benchmark, model, split, protocol, level,
           abs(sum(weight) - 1) < 1e-9 AS whole,
           sum(weight * value) AS score,
           count(ci_low) = count(*) AS has_interval,
           sum(weight * ci_low) AS outer_low,
           sum(weight * ci_high) AS outer_high,
           bool_and(complete) AS complete, bool_or(limited) AS limited, bool_or(stale) AS stale,
           min(stale_reason) AS stale_reason,
           bool_or(failed > 0) AS failed, bool_and(sound) AS sound, max(uses) AS uses,
           bool_and(whole_result) AS whole_results, sum(reviews) AS reviews, max(review_doubt) AS review_doubt
    FROM terms GROUP BY ALL
),
-- Wilson's shape, as in scoring/intervals.py: the interval leans away from the nearer end of the scale.
leaning AS (
    SELECT *, score * (100 - score) AS variance,
           if(half_width > 1e-5 AND variance > 1e-9, half_width * half_width / variance, NULL) AS pull,
           sqrt(pull * variance + 2500 * pull * pull) AS reach
    FROM sums LEFT JOIN spreads USING (benchmark, model, split, protocol, level)
),
entries AS (
    SELECT benchmark, model, split, protocol, level,
           CASE WHEN whole THEN score END AS score,
           -- With no spread among the resamples, the tasks' own fallback intervals are combined instead.
           CASE WHEN whole AND has_interval THEN
               coalesce((score + 50 * pull - reach) / (1 + pull), outer_low) END AS ci_low,
           CASE WHEN whole AND has_interval THEN
               coalesce((score + 50 * pull + reach) / (1 + pull), outer_high) END AS ci_high,
           whole AND complete AS complete,
           false AS published,
           uses AS sealed_uses,
           nullif(concat_ws('; ',
               if(whole, NULL, 'tasks missing'),
               if(limited, 'limited run', NULL),
               if(failed, 'failed requests', NULL),
               CASE stale_reason WHEN 'the dataset changed' THEN 'older dataset version'
                   WHEN 'the scorer changed' THEN 'older scorer version' ELSE 'stale: ' || stale_reason END,
               if(sound, NULL, 'doubtful set-up'),
               if(whole_results OR limited OR failed OR stale OR NOT sound, NULL, 'partial dataset'),
               coalesce(review_doubt, 'reviewed score, from ' || reviews || ' reviews'),
               if(uses > 1, 'sealed split used ' || uses || ' times', NULL)
           ), '') AS note
    FROM leaning
    UNION ALL BY NAME
    SELECT DISTINCT *, true AS complete, true AS published, 0 AS sealed_uses, 'published' AS note FROM published_scores
)
SELECT entries.*,
       CASE WHEN complete THEN
           rank() OVER (
               -- A complete import is a run on the test split, and so ranks with it.
               PARTITION BY benchmark, if(split = 'imported', 'test', split), protocol, level, complete
               ORDER BY round(score, 9) DESC
           ) END AS rank,
       coalesce(base_model, model) AS base_model, variant
FROM entries
LEFT JOIN (SELECT model, max(base_model) FILTER (variant IS NOT NULL) AS base_model, max(variant) AS variant
           FROM results GROUP BY model) USING (model)
ORDER BY benchmark, split, protocol DESC, level, complete DESC, score DESC, model;
