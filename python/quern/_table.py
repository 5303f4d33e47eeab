"""Rows for Python, and columns for whatever takes Arrow."""

import html
from collections.abc import Iterator, Sequence
from typing import Any, overload

from . import _native

Row = dict[str, Any]
ROWS_AT_ONCE = 1024
SHOWN_ROWS = 20
SHOWN_CHARACTERS = 60


def _cell(value: object) -> str:
    if isinstance(value, list):
        value = ";".join(value)
    if isinstance(value, str):
        shown = "".join(c if c.isprintable() else "\ufffd" for c in value)
        half = SHOWN_CHARACTERS // 2
        return shown if len(shown) <= SHOWN_CHARACTERS else f"{shown[:half]}…{shown[1 - half:]}"
    if value is None or isinstance(value, bool):
        return "" if value is None else str(value)
    return f"{value:,.2f}" if isinstance(value, float) else f"{value:,}"


class Table(Sequence[Row]):
    """A sequence of rows, each a dictionary by the names in `columns`.

    pyarrow, pandas, Polars and DuckDB take it as it is.
    """

    __module__ = "quern"

    def __init__(self, table: "_native.Table") -> None:
        self._table = table
        self._length, names = _native.table_shape(table)
        self.columns = tuple(names)

    def column(self, name: str) -> list[Any]:
        """The values of one column."""
        if name not in self.columns:
            raise KeyError(f"there is no column {name!r}; choose from {', '.join(self.columns)}")
        return _native.table_values(self._table, self.columns.index(name), 0, self._length)

    def _rows(self, start: int, end: int) -> list[Row]:
        columns = [
            _native.table_values(self._table, i, start, end) for i in range(len(self.columns))
        ]
        return [dict(zip(self.columns, values)) for values in zip(*columns)]

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: int) -> Row:
        ...

    @overload
    def __getitem__(self, index: slice) -> list[Row]:
        ...

    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        if isinstance(index, slice):
            return [self[row] for row in range(self._length)[index]]
        row = range(self._length)[index]
        return self._rows(row, row + 1)[0]

    def __iter__(self) -> Iterator[Row]:
        for start in range(0, self._length, ROWS_AT_ONCE):
            yield from self._rows(start, min(start + ROWS_AT_ONCE, self._length))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return _native.table_stream(self._table)

    def _footer(self) -> str:
        return f"{self._length:,} row{'' if self._length == 1 else 's'}"

    def __repr__(self) -> str:
        rows = self[:SHOWN_ROWS]
        columns = []
        for name in self.columns:
            cells = [_cell(name), *(_cell(row[name]) for row in rows)]
            is_number = any(isinstance(row[name], (int, float)) for row in rows)
            width = max(map(len, cells))
            columns.append(
                [cell.rjust(width) if is_number else cell.ljust(width) for cell in cells]
            )
        return "\n".join([*("  ".join(line).rstrip() for line in zip(*columns)), self._footer()])

    def _repr_html_(self) -> str:
        head = "".join(f"<th>{html.escape(name)}</th>" for name in self.columns)
        body = "".join(
            "<tr>" + "".join(f"<td>{html.escape(_cell(v))}</td>" for v in row.values()) + "</tr>"
            for row in self[:SHOWN_ROWS]
        )
        # Otherwise a notebook takes the text between two dollar signs for a formula.
        return (
            f'<table class="tex2jax_ignore mathjax_ignore"><thead><tr>{head}</tr></thead>'
            f"<tbody>{body}</tbody></table><p>{self._footer()}</p>"
        )
