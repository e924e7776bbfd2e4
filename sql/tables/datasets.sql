CREATE TABLE datasets (
    benchmark VARCHAR,
    task VARCHAR,
    split VARCHAR,
    dataset_version VARCHAR,
    items INTEGER,
    excluded INTEGER,
    published_size INTEGER,
    complete BOOLEAN,
    benchmark_levels STRUCT(level VARCHAR, task VARCHAR)[],
    official_note VARCHAR
);
