CREATE TABLE lineage (
    model VARCHAR,
    task VARCHAR,
    split VARCHAR,
    input_files STRUCT(path VARCHAR, sha256 VARCHAR, revision VARCHAR)[],
    dataset_version VARCHAR,
    model_revision VARCHAR,
    settings JSON,
    prompt_version VARCHAR,
    scorer_version VARCHAR,
    code_version VARCHAR,
    dagster_run_id VARCHAR,
    created_at TIMESTAMP,
    result_id VARCHAR
);
