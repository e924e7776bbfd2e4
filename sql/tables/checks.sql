CREATE TABLE checks (
    task VARCHAR,
    split VARCHAR,
    name VARCHAR,
    passed BOOLEAN,
    summary VARCHAR,
    offenders VARCHAR[]
);
