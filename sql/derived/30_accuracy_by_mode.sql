CREATE VIEW accuracy_by_mode AS
SELECT model, task, split, mode, protocol, n, value AS accuracy, ci_low, ci_high,
       value - any_value(value) FILTER (mode = 1) OVER (PARTITION BY model, task, split, protocol) AS gain
FROM metrics
WHERE metric = 'accuracy' AND mode IS NOT NULL;
