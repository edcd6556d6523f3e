-- Statements in the manner of tools that the tests do not run.

-- Metabase prepares a connection, finds tables, keys and privileges, and draws a chart.
SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL READ UNCOMMITTED;
SET ROLE NONE;
SET SESSION TIMEZONE TO 'America/New_York';
SHOW timezone;
SELECT c.relname, nullif(s.n_live_tup, 0), has_any_column_privilege(current_user, format('%I', c.relname), 'select')
FROM pg_class c LEFT JOIN pg_stat_user_tables s ON s.relid = c.oid
WHERE c.relnamespace = 'public'::regnamespace AND c.relkind IN ('r', 'v') ORDER BY 1;
SELECT column_name, udt_name,
    col_description(format('%I.%I', table_schema, table_name)::regclass::oid, ordinal_position)
FROM information_schema.columns WHERE table_schema = 'other' ORDER BY ordinal_position;
SELECT conrelid::regclass, attname, confrelid::regclass
FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
WHERE contype = 'f'::char;
BEGIN;
INSERT INTO shop VALUES (1, 'Area 51');
INSERT INTO sale VALUES (1, '2020-02-29', 1, 2.5, '2020-03-01 02:00+00');
-- A comment comes first.
SELECT CAST(date_trunc('month', "public"."sale"."at") AS date), substring(s.city FROM '[0-9]+'),
    percentile_cont(0.5) WITHIN GROUP (ORDER BY amount), max(extract(dow FROM day)), age(max(day), '2020-01-01')
FROM "public"."sale" LEFT JOIN "public"."shop" s ON s.id = "public"."sale"."shop"
WHERE at < now() + INTERVAL '-1 month' GROUP BY 1, 2;

-- Grafana lists the tables along the search path, and draws a panel.
SELECT current_setting('server_version_num')::int / 10000;
SELECT quote_ident(table_name) FROM information_schema.tables
WHERE table_schema IN (
    SELECT CASE trim(path[n]) WHEN '"$user"' THEN user ELSE trim(path[n]) END
    FROM string_to_array(current_setting('search_path'), ',') AS path,
        generate_series(array_lower(path, 1), array_upper(path, 1)) AS n)
ORDER BY 1;
SELECT floor(extract(epoch FROM at) / 300) * 300, sum(amount) FROM sale
WHERE at BETWEEN '2020-03-01T00:00:00.5Z' AND '2020-03-02T00:00:00Z' GROUP BY 1;
ROLLBACK;

-- DBeaver fills its tree.
SET extra_float_digits = 3;
SELECT current_schema(), session_user;
SELECT spcname, pg_tablespace_location(oid) FROM pg_tablespace WHERE spcname = 'pg_default';
SELECT indkey, pg_stat_get_numscans(indexrelid) >= 0 FROM pg_index WHERE indrelid = 'shop'::regclass;
SELECT * FROM pg_policies;
SELECT * FROM pg_sequences;

-- The ODBC driver lists the arguments of procedures, and Power BI asks for the encoding.
SELECT proname FROM pg_proc WHERE has_function_privilege(oid, 'EXECUTE') AND pronamespace = 'public'::regnamespace;
SELECT character_set_name FROM information_schema.character_sets;

-- Pools clean a connection that they take back.
CREATE TEMPORARY TABLE scratch (n integer);
SET ROLE pg_monitor;
SET SESSION AUTHORIZATION DEFAULT;
RESET ALL;
CLOSE ALL;
UNLISTEN *;
SELECT pg_advisory_unlock_all();
DISCARD SEQUENCES;
DISCARD PLANS;
DISCARD TEMP;
SELECT current_user, to_regclass('scratch');
