CREATE TABLE metrics (
    model VARCHAR,
    task VARCHAR,
    split VARCHAR,
    mode INTEGER,
    protocol VARCHAR,
    metric VARCHAR,
    value DOUBLE,
    n INTEGER,
    ci_low DOUBLE,
    ci_high DOUBLE,
    clusters INTEGER,
    complete BOOLEAN,
    base_model VARCHAR,
    variant VARCHAR,
    note VARCHAR
);
