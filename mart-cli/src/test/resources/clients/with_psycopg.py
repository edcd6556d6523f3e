"""psycopg 3: typed and binary parameters, lists, nested transactions, named cursors and COPY."""
import datetime
import decimal

import psycopg
from psycopg.types import TypeInfo

with psycopg.connect() as connection:
    cursor = connection.cursor()
    cursor.executemany("INSERT INTO shop VALUES (%s, %s)", [(n, f"city {n}") for n in range(1, 8)])
    with cursor.copy("COPY sale (id, day, shop, amount) FROM STDIN") as copy:
        copy.write_row((1, datetime.date(2024, 2, 29), 2, decimal.Decimal("1.50")))

    for binary in (False, True):
        for column, values in [
            ("shop", [2, 70000]),
            ("shop", []),
            ("day", [datetime.date(2024, 2, 29), None]),
            ("amount", [decimal.Decimal("1.5")]),
            ("city", ["city 2", 'a "b"']),
        ]:
            query = f"SELECT array_agg(day), array_agg(city) FROM sale JOIN shop s ON s.id = shop WHERE {column} = ANY (%s)"
            print(cursor.execute(query, [values], binary=binary).fetchall())

    try:
        with connection.transaction():
            cursor.execute("INSERT INTO shop VALUES (1, 'again')")
    except psycopg.errors.UniqueViolation as error:
        print(error.sqlstate)

    with connection.cursor("shops") as named:
        named.itersize = 2
        named.execute("SELECT id, city FROM shop WHERE id > %s ORDER BY id", [1])
        print([column.name for column in named.description], named.fetchone(), list(named))

    print(TypeInfo.fetch(connection, "hstore"), TypeInfo.fetch(connection, "bigint"))
    connection.rollback()
