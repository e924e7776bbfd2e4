-- bulk
CREATE TABLE reviews (
    model VARCHAR,
    task VARCHAR,
    split VARCHAR,
    item_id VARCHAR,
    reviewer VARCHAR,
    grade DOUBLE,
    comment VARCHAR,
    answer VARCHAR,
    answer_version VARCHAR,
    marking_version VARCHAR,
    replaced BOOLEAN,
    imported_at TIMESTAMP
);
