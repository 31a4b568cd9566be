"""Keeps the files in src/knowledge/operators in step with their projects."""
