CREATE VIEW option_order_by_task AS
SELECT model, task, split,
       avg(value) FILTER (metric = 'consistency') AS consistency,
       avg(value) FILTER (metric = 'letter_bias') AS letter_bias,
       avg(value) FILTER (metric = 'accuracy_over_rotations') AS accuracy
FROM metrics WHERE protocol = 'official' GROUP BY ALL HAVING consistency IS NOT NULL;
