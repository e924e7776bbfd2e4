-- A contract has one cell in each field, so Wilson's interval on the number of contracts allows for their clustering.
CREATE VIEW field_rates AS
WITH cells AS (
    SELECT *, outcome IN ('right', 'wrong', 'missed') AS has_value FROM field_results
),
outcomes(outcome, has_value) AS (
    VALUES ('right', true), ('wrong', true), ('missed', true), ('invented', false), ('rightly absent', false)
),
shares AS (
    SELECT model, task, split, field, outcomes.outcome,
           count(*) FILTER (cells.outcome = outcomes.outcome) AS cells,
           count(*) AS out_of,
           count(DISTINCT document) AS contracts
    FROM cells JOIN outcomes USING (has_value) GROUP BY ALL
),
pulled AS (
    SELECT *, cells / out_of AS rate, 3.841459 / contracts AS pull,
           sqrt(pull * rate * (1 - rate) + pull * pull / 4) AS margin
    FROM shares
)
SELECT model, task, split, field, outcome, cells, out_of, contracts, rate,
       greatest(0, (rate + pull / 2 - margin) / (1 + pull)) AS ci_low,
       least(1, (rate + pull / 2 + margin) / (1 + pull)) AS ci_high
FROM pulled;
