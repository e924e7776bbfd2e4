-- bulk
CREATE TABLE causes (
    model VARCHAR,
    task VARCHAR,
    split VARCHAR,
    item_id VARCHAR,
    sample INTEGER,
    cause VARCHAR,
    grade DOUBLE,
    passages INTEGER,
    passages_found INTEGER
);
