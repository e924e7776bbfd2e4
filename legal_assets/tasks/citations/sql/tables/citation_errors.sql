-- bulk
CREATE TABLE citation_errors (
    model VARCHAR,
    task VARCHAR,
    split VARCHAR,
    item_id VARCHAR,
    error VARCHAR,
    cause VARCHAR,
    official BOOLEAN,
    type VARCHAR,
    span_start INTEGER,
    span_end INTEGER,
    text VARCHAR,
    counterpart VARCHAR,
    book VARCHAR,
    number VARCHAR,
    court VARCHAR,
    file_number VARCHAR
);
