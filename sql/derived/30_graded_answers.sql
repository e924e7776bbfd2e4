CREATE VIEW graded_answers AS
WITH verdicts AS (
    SELECT model, task, split, item_id, sample,
           string_agg(concat_ws(': ', criterion || ' (' || coalesce(grade::VARCHAR, 'ungraded') || ')', reason), chr(10)
               ORDER BY grader, weight DESC, criterion) AS reason,
           list({grader: grader, criterion: criterion, weight: weight, grade: grade, reason: reason}
               ORDER BY grader, weight DESC, criterion) AS verdicts
    FROM grades WHERE coalesce(scorer, 'judge') = 'judge' GROUP BY ALL
),
reviewed AS (
    SELECT model, task, split, item_id, answer, 100 * avg(grade) AS reviewed_score,
           string_agg(nullif(comment, ''), chr(10) ORDER BY reviewer) AS review_comment
    FROM reviews WHERE NOT replaced GROUP BY ALL
)
SELECT v.model, v.task, v.split, v.item_id, v.sample, i.question, nullif(i.answer, '') AS reference,
       coalesce(s.predicted, o.output) AS answer, s.score, v.reason, v.verdicts, r.reviewed_score, r.review_comment
FROM verdicts v
JOIN outputs o ON (o.model, o.task, o.split, o.item_id) = (v.model, v.task, v.split, v.item_id)
    AND o.sample IS NOT DISTINCT FROM v.sample
LEFT JOIN items i ON (i.task, i.split, i.item_id) = (v.task, v.split, v.item_id)
LEFT JOIN scores s ON (s.model, s.task, s.split, s.item_id) = (v.model, v.task, v.split, v.item_id)
    AND s.sample IS NOT DISTINCT FROM v.sample AND s.protocol = 'official'
LEFT JOIN reviewed r ON (r.model, r.task, r.split, r.item_id) = (v.model, v.task, v.split, v.item_id)
    AND r.answer = coalesce(s.predicted, o.output);
