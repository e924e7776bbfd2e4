-- Which right answers are most often taken for which wrong ones?
SELECT model, task, split, answer, predicted, sum(n) AS answers
FROM confusion
WHERE protocol = 'corrected' AND lower(predicted) <> lower(answer)
GROUP BY ALL
ORDER BY answers DESC, model, task, answer, predicted
LIMIT 20;
