-- Whose questions does each model find hardest?
SELECT model, split, justice, sum(n) AS answers, round(sum(correct) / sum(n), 3) AS accuracy
FROM accuracy_by_justice
WHERE protocol = 'official'
GROUP BY model, split, justice
ORDER BY model, split, accuracy;
