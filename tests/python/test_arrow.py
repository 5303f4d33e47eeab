"""Tables through Arrow's C stream interface."""

import ctypes
import gc

import quern
from package import DATA, STACKS, PackageTest, needs


def tables():
    trace = quern.read(DATA / "xray/fdr-plain.xray")
    odd = quern.parse(b"main;\xff\xc3\xa9 1.5\n")
    runs = [sorted(DATA.glob(f"runs/{name}-*")) for name in ("base", "slower")]
    return [
        *(trace.functions(), trace.lines(), trace.stacks(), trace.calls(), trace.timeline()),
        *(odd.functions(), odd.stacks(), odd.select(focus="none").stacks()),
        quern.diff(*runs, runs=True),
    ]


def large():
    """More rows than a batch has."""
    return quern.parse("".join(f"main;f{i} {i}\n" for i in range(1, 70001))).stacks()


class Array(ctypes.Structure):
    pass


Array._fields_ = [
    *((name, ctypes.c_int64) for name in "length nulls offset buffer_count child_count".split()),
    ("buffers", ctypes.POINTER(ctypes.c_void_p)),
    ("children", ctypes.POINTER(ctypes.POINTER(Array))),
    ("dictionary", ctypes.c_void_p),
    ("release", ctypes.CFUNCTYPE(None, ctypes.POINTER(Array))),
    ("private", ctypes.c_void_p),
]


class Interface(PackageTest):
    """This needs no package, and so runs under the sanitizers too."""

    def test_batches_outlast_the_table_and_the_stream(self):
        capsule = large().__arrow_c_stream__()
        gc.collect()
        unwrap = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        stream = unwrap(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"arrow_array_stream")
        method = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.POINTER(Array))
        get_next = ctypes.cast(stream, ctypes.POINTER(method))[1]
        batches = [Array() for _ in range(3)]
        self.assertEqual([get_next(stream, batch) for batch in batches], [0, 0, 0])
        self.assertFalse(batches.pop().release)
        del capsule
        costs = []
        for batch in batches:
            values = batch.children[4].contents.buffers[1]
            costs += (ctypes.c_int64 * batch.length).from_address(values)
            batch.release(batch)
        self.assertEqual(costs, list(range(70000, 0, -1)))


@needs("pyarrow", "polars", "duckdb")
class Consumers(PackageTest):
    def test_pyarrow_has_the_same_rows_and_writes_parquet(self):
        import pyarrow
        import pyarrow.parquet

        for table in *tables(), large():
            taken = pyarrow.table(table)
            taken.validate(full=True)
            self.assertEqual(tuple(taken.column_names), table.columns)
            pyarrow.parquet.write_table(taken, self.folder / "table.parquet")
            again = pyarrow.parquet.read_table(self.folder / "table.parquet")
            self.assertEqual(again.to_pylist(), list(table))

    def test_polars(self):
        import polars

        for table in tables():
            self.assertEqual(polars.DataFrame(table).to_dicts(), list(table))

    def test_duckdb(self):
        import duckdb

        stacks = quern.parse(STACKS).stacks()
        query = "select sum(self_samples) from stacks where list_contains(stack, 'g')"
        self.assertEqual((duckdb.sql(query).fetchall(), len(stacks)), ([(13,)], 5))
