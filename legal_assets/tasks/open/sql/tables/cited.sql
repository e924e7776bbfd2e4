-- bulk
CREATE TABLE cited (
    model VARCHAR,
    task VARCHAR,
    split VARCHAR,
    item_id VARCHAR,
    citation VARCHAR,
    authority VARCHAR,
    kind VARCHAR,
    mentions INTEGER,
    status VARCHAR,
    listed_as VARCHAR
);
