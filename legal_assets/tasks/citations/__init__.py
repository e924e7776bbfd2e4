"""Extracting citations of laws and cases from German court decisions."""
