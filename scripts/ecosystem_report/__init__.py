"""Measures the files in src/knowledge/rules on the examples of their projects."""
