CREATE TABLE problems (
    path VARCHAR,
    cause VARCHAR,
    warning BOOLEAN
);
