-- bulk
CREATE TABLE claims (
    model VARCHAR,
    task VARCHAR,
    split VARCHAR,
    item_id VARCHAR,
    sample INTEGER,
    number INTEGER,
    claim VARCHAR,
    cites INTEGER[],
    status VARCHAR,
    reason VARCHAR
);
