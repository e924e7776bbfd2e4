-- bulk
CREATE TABLE scores (
    model VARCHAR,
    task VARCHAR,
    split VARCHAR,
    item_id VARCHAR,
    mode INTEGER,
    protocol VARCHAR,
    cluster_id VARCHAR,
    predicted VARCHAR,
    score DOUBLE,
    correct DOUBLE,
    unreadable DOUBLE,
    counts MAP(VARCHAR, DOUBLE),
    sample INTEGER
);
