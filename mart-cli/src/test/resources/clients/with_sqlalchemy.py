"""SQLAlchemy's reflection, and pandas on top of it."""
import pandas
import sqlalchemy

engine = sqlalchemy.create_engine("postgresql+psycopg2://")
inspector = sqlalchemy.inspect(engine)
print([schema for schema in inspector.get_schema_names() if schema != "mart"])
for schema in (None, "other"):
    for table in sorted(inspector.get_table_names(schema) + inspector.get_view_names(schema)):
        print(table, inspector.get_columns(table, schema))
        print(inspector.get_pk_constraint(table, schema), inspector.get_foreign_keys(table, schema))
        print(inspector.get_indexes(table, schema), inspector.get_unique_constraints(table, schema))
        print(inspector.get_check_constraints(table, schema), inspector.get_table_comment(table, schema))

metadata = sqlalchemy.MetaData()
metadata.reflect(engine)
print([(table.name, table.columns.keys()) for table in metadata.sorted_tables])

frame = pandas.DataFrame({"n": [1, 2], "x": [0.5, None], "s": ["a", "b"], "at": pandas.to_datetime(["2024-01-01", None])})
for if_exists in ("fail", "replace", "append"):
    frame.to_sql("frame", engine, if_exists=if_exists)
print(pandas.read_sql("frame", engine).sort_values("n").to_csv(index=False))
print(pandas.read_sql("SELECT s, sum(x) FROM frame GROUP BY s ORDER BY s", engine).to_csv())
with engine.begin() as connection:
    connection.execute(sqlalchemy.text("DROP TABLE frame"))
