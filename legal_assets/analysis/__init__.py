"""Comparisons, the audit, exports and the report. They only read the store."""
