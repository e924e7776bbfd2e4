-- Who leads each benchmark, and how sure is that?
SELECT benchmark, split, rank, model, round(score, 1) AS score, round(ci_low, 1) AS low, round(ci_high, 1) AS high, note
FROM leaderboard
WHERE level = 'total' AND protocol = 'official' AND score IS NOT NULL
ORDER BY benchmark, split, rank, model;
