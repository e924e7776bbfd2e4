ALTER TABLE results ADD COLUMN judge VARCHAR;
UPDATE results SET judge = (
    SELECT string_agg(grader, ', ' ORDER BY grader) FROM gradings g
    WHERE g.model = results.model AND g.task = results.task AND g.split = results.split
);

-- Grades of different judges cannot be ranked together, nor with word overlap. The judges that graded last count.
-- A limited result decides that only where the task has no full one.
CREATE TEMP TABLE other_judges AS
WITH latest AS (
    SELECT DISTINCT ON (task, split) task, split, judges_version, judge
    FROM gradings JOIN results USING (model, task, split) ORDER BY task, split, limited, graded_at DESC
)
SELECT r.model, task, split, latest.judge
FROM results r JOIN latest USING (task, split)
WHERE NOT EXISTS (
    SELECT 1 FROM gradings g
    WHERE g.model = r.model AND g.task = r.task AND g.split = r.split AND g.judges_version = latest.judges_version
);

UPDATE results
SET sound = false, complete = false,
    health = concat_ws(' ', health, 'It was not graded as the latest result of this task was. Run it with --judge '
        || replace(o.judge, ', ', ' --judge ') || '.')
FROM other_judges o
WHERE o.model = results.model AND o.task = results.task AND o.split = results.split;

UPDATE metrics SET complete = false
FROM other_judges o
WHERE o.model = metrics.model AND o.task = metrics.task AND o.split = metrics.split;
