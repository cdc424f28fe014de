"""A student's own table: bytes → rows of cells → named columns → a `Dataset`."""

from mlviz.tables.reader import read_table

__all__ = ["read_table"]
