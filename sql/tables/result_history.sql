CREATE TABLE result_history (
    result_id VARCHAR,
    previous_result_id VARCHAR,
    model VARCHAR,
    task VARCHAR,
    split VARCHAR,
    dataset_version VARCHAR,
    prompt_version VARCHAR,
    scorer_version VARCHAR,
    model_revision VARCHAR,
    settings JSON,
    requests INTEGER,
    failed INTEGER,
    limited BOOLEAN,
    created_at TIMESTAMP,
    replaced_at TIMESTAMP,
    is_current BOOLEAN
);
