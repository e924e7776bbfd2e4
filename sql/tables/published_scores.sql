CREATE TABLE published_scores (
    benchmark VARCHAR,
    model VARCHAR,
    split VARCHAR,
    protocol VARCHAR,
    level VARCHAR,
    score DOUBLE
);
