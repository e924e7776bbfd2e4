-- A folder of several tasks, each of which is a leaderboard of its own: their scores, and their mean as the total.
-- The total's interval combines the tasks' own by the method of variance estimates recovery (Zou and Donner, 2008).
CREATE VIEW folder_scores AS
WITH fed AS (
    SELECT location AS folder, benchmark AS reader, unnest(feeds, recursive := true)
    FROM source_files WHERE path <> location
),
-- By reader, so that a task also counts while its items have not been read yet.
own_readers AS (
    SELECT reader FROM fed JOIN datasets USING (task, split) WHERE benchmark = task AND reader <> task
),
members AS (
    SELECT *, count(*) OVER (PARTITION BY folder, split) AS tasks
    FROM (SELECT DISTINCT folder, task, split FROM fed WHERE reader IN (FROM own_readers))
    QUALIFY tasks > 1
),
by_task AS (
    SELECT folder, m.split, model, protocol, task, tasks, score, ci_low, ci_high, complete, note
    FROM members m JOIN leaderboard l ON l.benchmark = m.task AND l.split = m.split
    WHERE level = 'total' AND NOT published
),
totals AS (
    SELECT folder, split, model, protocol, tasks, count(score) AS scored, avg(score) AS mean,
           count(ci_low) = tasks AS has_interval, bool_and(complete) AS all_complete,
           sqrt(sum((score - ci_low) ** 2)) / tasks AS below, sqrt(sum((ci_high - score) ** 2)) / tasks AS above
    FROM by_task GROUP BY folder, split, model, protocol, tasks
),
faulty AS (
    SELECT DISTINCT folder, true AS has_fault
    FROM members JOIN problems ON starts_with(path, folder || '/') AND NOT warning
)
SELECT folder, split, model, protocol, false AS is_total, task, score, ci_low, ci_high, complete, note FROM by_task
UNION ALL
SELECT folder, split, model, protocol, true, NULL,
       if(scored = tasks, mean, NULL), if(has_interval, mean - below, NULL), if(has_interval, mean + above, NULL),
       scored = tasks AND all_complete AND has_fault IS NULL,
       nullif(concat_ws('; ',
           if(scored < tasks, scored || ' of ' || tasks || ' tasks', NULL),
           if(all_complete, NULL, 'incomplete tasks'),
           if(has_fault, 'files with errors', NULL)
       ), '')
FROM totals LEFT JOIN faulty USING (folder)
ORDER BY folder, split, protocol DESC, is_total DESC, task, score DESC, model;
