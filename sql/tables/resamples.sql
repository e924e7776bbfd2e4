-- bulk
CREATE TABLE resamples (
    model VARCHAR,
    task VARCHAR,
    split VARCHAR,
    mode INTEGER,
    protocol VARCHAR,
    deviations DOUBLE[]
);
