-- Each task of a benchmark is stored with all of that benchmark's published scores.
CREATE OR REPLACE TABLE published_scores AS SELECT DISTINCT * FROM published_scores ORDER BY ALL;
