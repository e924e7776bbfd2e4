-- bulk
CREATE TABLE grades (
    model VARCHAR,
    task VARCHAR,
    split VARCHAR,
    item_id VARCHAR,
    grader VARCHAR,
    criterion VARCHAR,
    grade DOUBLE,
    reason VARCHAR,
    weight DOUBLE,
    sample INTEGER,
    attempts INTEGER,
    reply VARCHAR,
    mode INTEGER,
    scorer VARCHAR
);
