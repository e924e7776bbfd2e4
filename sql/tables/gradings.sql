CREATE TABLE gradings (
    model VARCHAR,
    task VARCHAR,
    split VARCHAR,
    grader VARCHAR,
    grader_revision VARCHAR,
    judges_version VARCHAR,
    requests INTEGER,
    failed INTEGER,
    prompt_tokens BIGINT,
    output_tokens BIGINT,
    cost_usd DOUBLE,
    ungraded INTEGER,
    dagster_run_id VARCHAR,
    graded_at TIMESTAMP
);
