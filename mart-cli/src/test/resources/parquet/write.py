"""Writes the files in this folder, whose kinds of page DuckDB reads but does not write. Needs pyarrow."""
import datetime
import decimal

import pyarrow as pa
import pyarrow.parquet as pq

ROWS = 300


def column(kind, value_of_row):
    """Has single NULLs, whole pages of them, and whole pages without."""
    return pa.array([None if 100 <= n < 200 or (n < 100 and n % 3 == 0) else value_of_row(n) for n in range(ROWS)], kind)


columns = {
    "n": pa.array(range(ROWS), pa.int32()),
    "few": column(pa.int32(), lambda n: n % 5 - 2),
    "wide": column(pa.int64(), lambda n: (n - 150) * 10**15),
    "flag": column(pa.bool_(), lambda n: n % 7 < 3),
    "ratio": column(pa.float64(), lambda n: n / 8),
    "word": column(pa.string(), lambda n: "é" * (n % 4)),
    "name": column(pa.string(), lambda n: f"name {n}"),
    "price": column(pa.decimal128(9, 2), lambda n: decimal.Decimal(n % 9 - 4) / 4),
    "moment": column(pa.timestamp("us"), lambda n: datetime.datetime(1969, 12, 31) + datetime.timedelta(hours=n)),
}
table = pa.table(columns, pa.schema(pa.field(name, values.type, nullable=name != "n") for name, values in columns.items()))
small_pages = dict(data_page_size=1, write_batch_size=50, row_group_size=250, store_schema=False, write_page_checksum=True)

# A dictionary that outgrows its limit is followed by plain pages.
pq.write_table(table, "second-version.parquet", data_page_version="2.0", dictionary_pagesize_limit=100, **small_pages)
pq.write_table(table, "first-version.parquet", version="1.0", compression="none", dictionary_pagesize_limit=100, **small_pages)
pq.write_table(
    table,
    "deltas.parquet",
    data_page_version="2.0",
    compression="zstd",
    use_dictionary=False,
    column_encoding={
        "few": "DELTA_BINARY_PACKED",
        "wide": "DELTA_BINARY_PACKED",
        "ratio": "BYTE_STREAM_SPLIT",
        "word": "DELTA_LENGTH_BYTE_ARRAY",
        "name": "DELTA_BYTE_ARRAY",
    },
    **small_pages,
)
