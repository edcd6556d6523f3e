-- The Star Schema Benchmark's five tables; its DATE table is called "dates".
-- Defined by Pat O'Neil, Betty O'Neil and Xuedong Chen (University of Massachusetts Boston).

CREATE DIMENSION TABLE dates (
  d_datekey INTEGER PRIMARY KEY, d_date VARCHAR, d_dayofweek VARCHAR, d_month VARCHAR,
  d_year INTEGER, d_yearmonthnum INTEGER, d_yearmonth VARCHAR, d_daynuminweek INTEGER,
  d_daynuminmonth INTEGER, d_daynuminyear INTEGER, d_monthnuminyear INTEGER,
  d_weeknuminyear INTEGER, d_sellingseason VARCHAR, d_lastdayinweekfl INTEGER,
  d_lastdayinmonthfl INTEGER, d_holidayfl INTEGER, d_weekdayfl INTEGER);

CREATE DIMENSION TABLE customer (
  c_custkey INTEGER PRIMARY KEY, c_name VARCHAR, c_address VARCHAR, c_city VARCHAR,
  c_nation VARCHAR, c_region VARCHAR, c_phone VARCHAR, c_mktsegment VARCHAR);

CREATE DIMENSION TABLE supplier (
  s_suppkey INTEGER PRIMARY KEY, s_name VARCHAR, s_address VARCHAR, s_city VARCHAR,
  s_nation VARCHAR, s_region VARCHAR, s_phone VARCHAR);

CREATE DIMENSION TABLE part (
  p_partkey INTEGER PRIMARY KEY, p_name VARCHAR, p_mfgr VARCHAR, p_category VARCHAR,
  p_brand1 VARCHAR, p_color VARCHAR, p_type VARCHAR, p_size INTEGER, p_container VARCHAR);

CREATE TABLE lineorder (
  lo_orderkey BIGINT, lo_linenumber INTEGER, lo_custkey INTEGER, lo_partkey INTEGER,
  lo_suppkey INTEGER, lo_orderdate INTEGER, lo_orderpriority VARCHAR, lo_shippriority INTEGER,
  lo_quantity INTEGER, lo_extendedprice INTEGER, lo_ordtotalprice INTEGER, lo_discount INTEGER,
  lo_revenue INTEGER, lo_supplycost INTEGER, lo_tax INTEGER, lo_commitdate INTEGER,
  lo_shipmode VARCHAR) FRAGMENT BY (lo_orderkey);
