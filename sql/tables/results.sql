CREATE TABLE results (
    benchmark VARCHAR,
    model VARCHAR,
    task VARCHAR,
    split VARCHAR,
    dataset_version VARCHAR,
    requests INTEGER,
    failed INTEGER,
    truncated INTEGER,
    prompt_tokens BIGINT,
    output_tokens BIGINT,
    cost_usd DOUBLE,
    limited BOOLEAN,
    stale BOOLEAN,
    complete BOOLEAN,
    base_model VARCHAR,
    variant VARCHAR
);
