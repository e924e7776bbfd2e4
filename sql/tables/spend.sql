-- bulk
CREATE TABLE spend (
    model VARCHAR,
    sent_at TIMESTAMP,
    prompt_tokens INTEGER,
    output_tokens INTEGER,
    cost_usd DOUBLE,
    error VARCHAR
);
