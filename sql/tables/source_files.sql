CREATE TABLE source_files (
    path VARCHAR,
    sha256 VARCHAR,
    benchmark VARCHAR,
    kind VARCHAR,
    feeds STRUCT(task VARCHAR, split VARCHAR)[],
    location VARCHAR,
    revision VARCHAR,
    readable BOOLEAN
);
