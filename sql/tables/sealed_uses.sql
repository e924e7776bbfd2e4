CREATE TABLE sealed_uses (
    task VARCHAR,
    split VARCHAR,
    model VARCHAR,
    dataset_version VARCHAR,
    used_at TIMESTAMP
);
