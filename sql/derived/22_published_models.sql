-- What a benchmark's authors say of the models that they ranked. The benchmark's own script fills these in.
ALTER TABLE leaderboard ADD COLUMN size VARCHAR;
ALTER TABLE leaderboard ADD COLUMN domain VARCHAR;
ALTER TABLE leaderboard ADD COLUMN built_on VARCHAR;
