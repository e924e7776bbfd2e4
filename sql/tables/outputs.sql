-- bulk
CREATE TABLE outputs (
    model VARCHAR,
    task VARCHAR,
    split VARCHAR,
    item_id VARCHAR,
    mode INTEGER,
    prompt VARCHAR,
    output VARCHAR,
    status VARCHAR,
    truncated BOOLEAN,
    prompt_tokens INTEGER,
    output_tokens INTEGER,
    seconds DOUBLE,
    cost_usd DOUBLE,
    error VARCHAR,
    detail JSON,
    reasoning VARCHAR,
    cut_off BOOLEAN,
    refused BOOLEAN,
    sample INTEGER
);
