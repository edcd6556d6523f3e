# unixODBC's shell: "help" is SQLTables, and "help TABLE" is SQLColumns.
set -eu
ask() {
    isql -b -v -c -d'|' -k "Driver=PostgreSQL Unicode;Server=$PGHOST;Port=$PGPORT;Database=$PGDATABASE;Uid=$PGUSER;Pwd=$PGPASSWORD"
}
echo help | ask | grep '|public|'
# The later fields include the table's OID.
echo 'help sale' | ask | cut -d'|' -f1-18 | grep '|amount|'
echo "SELECT count(*), {d '2024-02-29'} + 1, 1.50 FROM shop" | ask | grep 2024
