-- The score that each result is ranked and tested by. A review corrects the judge, so its score comes first.
CREATE TABLE task_scores AS
SELECT model, task, split, mode, protocol, coalesce(score_reviewed, m.value) AS value, n,
       if(score_reviewed IS NULL, m.ci_low, v.ci_low) AS ci_low,
       if(score_reviewed IS NULL, m.ci_high, v.ci_high) AS ci_high,
       if(score_reviewed IS NULL, NULL, reviews) AS reviews,
       m.value AS unreviewed,
       CASE
           WHEN score_reviewed IS NOT NULL AND v.ci_low IS NULL THEN 'too few reviews (' || reviews || ')'
           WHEN score_reviewed IS NULL AND (bias_low > 0 OR bias_high < 0)
               THEN 'reviews contradict the judge, and newer answers have none'
       END AS review_doubt,
       complete AND review_doubt IS NULL AS complete
FROM metrics m LEFT JOIN review_summaries v USING (model, task, split)
WHERE metric = 'score';

COMMENT ON TABLE task_scores IS 'The score by which each result is ranked and tested: the reviewed one where there is one.';
COMMENT ON COLUMN task_scores.model IS 'The model that answered.';
COMMENT ON COLUMN task_scores.task IS 'The task.';
COMMENT ON COLUMN task_scores.split IS 'The split of the task.';
COMMENT ON COLUMN task_scores.mode IS 'The context mode. Null for a task without modes.';
COMMENT ON COLUMN task_scores.protocol IS 'official or corrected.';
COMMENT ON COLUMN task_scores.value IS 'The score, from 0 to 100.';
COMMENT ON COLUMN task_scores.n IS 'The items that were scored.';
COMMENT ON COLUMN task_scores.ci_low IS 'The lower end of its 95% interval.';
COMMENT ON COLUMN task_scores.ci_high IS 'The upper end.';
COMMENT ON COLUMN task_scores.reviews IS 'The reviews that the score rests on. Null where it is not a reviewed score.';
COMMENT ON COLUMN task_scores.unreviewed IS 'The score before any review, as in metrics.';
COMMENT ON COLUMN task_scores.review_doubt IS 'Set where it takes more reviews before the score can be ranked or tested.';
COMMENT ON COLUMN task_scores.complete IS 'True where the result is complete, and its reviews leave no such doubt.';
