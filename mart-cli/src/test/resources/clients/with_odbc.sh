# unixODBC's shell: "help" is SQLTables, and "help TABLE" is SQLColumns.
set -eu
ask() {
    isql -b -v -c -d'|' -k "Driver=PostgreSQL Unicode;Server=$PGHOST;Port=$PGPORT;Database=$PGDATABASE;Uid=$PGUSER;Pwd=$PGPASSWORD;${1:-}"
}
echo help | ask | grep '|public|'
# The later fields include the table's OID.
echo 'help sale' | ask | cut -d'|' -f1-18 | grep '|amount|'
echo "SELECT count(*), {d '2024-02-29'} + 1, 1.50 FROM shop" | ask | grep 2024
# This option makes the driver read through a cursor WITH HOLD.
echo "SELECT n FROM generate_series(1, 7) AS n ORDER BY n" | ask 'UseDeclareFetch=1;Fetch=2' | grep -A7 -x n
