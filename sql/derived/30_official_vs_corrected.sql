CREATE VIEW official_vs_corrected AS
SELECT model, task, split, mode,
       any_value(value) FILTER (protocol = 'official') AS official,
       any_value(value) FILTER (protocol = 'corrected') AS corrected,
       corrected - official AS difference,
       any_value(n) FILTER (protocol = 'official') AS official_n,
       any_value(n) FILTER (protocol = 'corrected') AS corrected_n
FROM metrics
WHERE metric = 'score'
GROUP BY model, task, split, mode;
