"""Every asset, check, job, sensor and schedule in this package is loaded into the code location."""
