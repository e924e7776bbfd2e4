-- bulk
CREATE TABLE retrieved (
    model VARCHAR,
    task VARCHAR,
    split VARCHAR,
    item_id VARCHAR,
    sample INTEGER,
    rank INTEGER,
    document VARCHAR,
    source_start INTEGER,
    source_end INTEGER,
    place VARCHAR,
    text VARCHAR,
    status VARCHAR,
    differences STRUCT(quoted VARCHAR, original VARCHAR)[],
    relevance INTEGER,
    problem VARCHAR
);
