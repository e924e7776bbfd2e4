-- bulk
CREATE TABLE items (
    task VARCHAR,
    split VARCHAR,
    item_id VARCHAR,
    cluster_id VARCHAR,
    question VARCHAR,
    options VARCHAR[],
    answer VARCHAR,
    flags VARCHAR[],
    excluded BOOLEAN,
    metadata JSON,
    context JSON,
    source VARCHAR,
    source_row INTEGER,
    document_ids VARCHAR[]
);
