"""Runs Apache Superset against Mart, and checks what it shows against the flights files themselves.

Run it with the Python of an environment that has Superset; docs/clients.md says how to make one. It starts both
servers on free ports of 127.0.0.1, keeps their data in a temporary folder, and stops them at the end.
"""
import collections
import concurrent.futures
import contextlib
import csv
import datetime
import gzip
import math
import os
import re
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psycopg2
import requests

CHECKOUT = Path(__file__).resolve().parents[4]
SUPERSET = Path(sys.executable).with_name("superset")
PASSWORD = secrets.token_hex(12)
TABLES = ["airlines", "airports", "flights", "planes", "weather"]
SERIES = 5
FIRST_DAY, END_DAY = "2013-02-01", "2013-12-01"


def expect(what, actual, expected):
    if actual != expected:
        sys.exit(f"FAILED: {what}\n  expected {expected}\n  got      {actual}")
    print("ok:", what, flush=True)


def wait_until(what, condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(f"FAILED: waited {seconds} s for {what}")
        time.sleep(0.5)


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def mart(folder):
    """Gives the URL of a cluster of three workers."""
    command = [CHECKOUT / "mart", "start", "--data", folder, "--workers", "3", "--sql-port", "0", "--http-port", "0"]
    environment = dict(os.environ, MART_ADMIN_PASSWORD=PASSWORD)
    with running(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout:
            if ready := re.search(r"postgresql://admin@(\S+/mart)", line):
                yield f"postgresql://admin:{PASSWORD}@{ready[1]}"
                return
        sys.exit("FAILED: Mart did not start")


@contextlib.contextmanager
def superset(folder):
    """Gives a function that calls the REST API of a new Superset, as its pages do."""
    folder.mkdir()
    config = folder / "superset_config.py"
    config.write_text(f"SECRET_KEY = '{secrets.token_hex(32)}'\nWTF_CSRF_ENABLED = False\nLOG_LEVEL = 'ERROR'\n")
    settings = {"FLASK_APP": "superset", "SUPERSET_HOME": str(folder), "SUPERSET_CONFIG_PATH": str(config)}
    options = {"env": os.environ | settings}
    admin = f"--username admin --password {PASSWORD} --firstname A --lastname B --email admin@example.org"
    for step in ("db upgrade", "fab create-admin " + admin, "init"):
        done = subprocess.run([SUPERSET, *step.split()], capture_output=True, text=True, **options)
        if done.returncode:
            sys.exit(f"FAILED: superset {step}\n{done.stderr}")

    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    headers = {}

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    def call(path, body=None):
        url = f"http://127.0.0.1:{port}/api/v1/{path}"
        response = requests.request("GET" if body is None else "POST", url, json=body, headers=headers, timeout=300)
        if not response.ok:
            raise RuntimeError(f"{path}: {response.status_code} {response.text}")
        return response.json()

    command = [SUPERSET, "run", "-h", "127.0.0.1", "-p", str(port), "--with-threads"]
    with running(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options):
        wait_until("Superset", listens)
        token = call("security/login", {"username": "admin", "password": PASSWORD, "provider": "db"})["access_token"]
        headers["Authorization"] = "Bearer " + token
        yield call


def load(cursor, flights):
    cursor.execute((flights / "schema.sql").read_text())
    for table in TABLES:
        with gzip.open(flights / "data" / f"{table}.csv.gz") as rows:
            cursor.copy_expert(f"COPY {table} FROM STDIN (FORMAT csv, HEADER)", rows)


def check_tables(call, url, columns):
    """Returns Superset's id for the database."""
    database = {"database_name": "Mart", "sqlalchemy_uri": url}
    expect("Test connection", call("database/test_connection/", database)["message"], "OK")
    key = call("database/", database)["id"]
    expect("schemas", sorted(call(f"database/{key}/schemas/")["result"]), ["information_schema", "mart", "public"])
    tables = call(f"database/{key}/tables/?q=(schema_name:public)")["result"]
    expect("tables", [table["value"] for table in tables], TABLES)
    table = call(f"database/{key}/table_metadata/?name=flights&schema=public")
    expect("columns of flights", [column["name"] for column in table["columns"]], columns)
    return key


def check_chart(call, dataset, time_column, rows):
    """Flights and mean delay by month, for the destinations with the most flights in the chart's range."""
    rows = [row for row in rows if FIRST_DAY <= row[time_column] < END_DAY]
    busiest = dict(collections.Counter(row["dest"] for row in rows).most_common(SERIES))
    delays = collections.defaultdict(list)
    for row in rows:
        if row["dest"] in busiest:
            delays[row[time_column][:7], row["dest"]].append(row["dep_delay"])

    axis = {"columnType": "BASE_AXIS", "expressionType": "SQL", "sqlExpression": time_column, "label": time_column}
    delay = {"expressionType": "SIMPLE", "aggregate": "AVG", "column": {"column_name": "dep_delay"}, "label": "delay"}
    query = {
        "columns": [dict(axis, timeGrain="P1M"), "dest"],
        "metrics": ["count", delay],
        "filters": [{"col": time_column, "op": "TEMPORAL_RANGE", "val": f"{FIRST_DAY} : {END_DAY}"}],
        "series_columns": ["dest"],
        "series_limit": SERIES,
        "series_limit_metric": "count",
        "orderby": [["count", False]],
        "row_limit": 10000,
    }
    chart = call("chart/data", {"datasource": {"id": dataset, "type": "table"}, "queries": [query]})["result"][0]
    print(chart["query"])
    points = {}
    for point in chart["data"]:
        month = datetime.datetime.fromtimestamp(point[time_column] / 1000, datetime.timezone.utc)
        points[f"{month:%Y-%m}", point["dest"]] = point
    expect(
        f"flights at {len(chart['data'])} points by {time_column}",
        {key: point["count"] for key, point in points.items()},
        {key: len(minutes) for key, minutes in delays.items()},
    )
    known = {key: [int(minute) for minute in minutes if minute] for key, minutes in delays.items()}
    wrong = [key for key, point in points.items() if not math.isclose(point["delay"], sum(known[key]) / len(known[key]))]
    expect("their mean delays", wrong, [])


def check_sql_lab(call, database, cursor, flight_count):
    def execute(name, sql):
        return call("sqllab/execute/", {"database_id": database, "schema": "public", "client_id": name, "sql": sql})

    def is_running():
        cursor.execute("SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND query ~ 'AS end[l]ess'")
        return cursor.fetchone()[0] > 0

    expect("SQL Lab", execute("quick", "SELECT count(*) AS n FROM flights")["data"], [{"n": flight_count}])
    with concurrent.futures.ThreadPoolExecutor() as threads:
        threads.submit(execute, "slow", "SELECT sum(n % 7) AS endless FROM generate_series(1, 900000000000) AS n")
        wait_until("the slow query", is_running, seconds=30)
        call("query/stop", {"client_id": "slow"})
        wait_until("Stop to end it", lambda: not is_running(), seconds=30)
    print("ok: Stop in SQL Lab")


def main(flights):
    with gzip.open(flights / "data" / "flights.csv.gz", "rt") as file:
        reader = csv.DictReader(file)
        rows = [{key: row[key] for key in ("flight_date", "time_hour", "dest", "dep_delay")} for row in reader]
    with (
        tempfile.TemporaryDirectory(prefix="mart-superset") as folder,
        superset(Path(folder, "superset")) as call,
        mart(Path(folder, "mart")) as url,
        contextlib.closing(psycopg2.connect(url)) as connection,
    ):
        connection.autocommit = True
        cursor = connection.cursor()
        load(cursor, flights)
        database = check_tables(call, url, reader.fieldnames)
        dataset = call("dataset/", {"database": database, "schema": "public", "table_name": "flights"})["id"]
        for time_column in ("flight_date", "time_hour"):
            check_chart(call, dataset, time_column, rows)
        check_sql_lab(call, database, cursor, len(rows))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: check.py FLIGHTS_FOLDER")
    main(Path(sys.argv[1]))
