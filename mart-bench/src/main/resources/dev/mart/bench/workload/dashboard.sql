-- total
SELECT count(*), sum(lo_revenue), min(lo_quantity), max(lo_extendedprice) FROM lineorder;

-- by-month
SELECT d_yearmonthnum, sum(lo_revenue) AS revenue, count(*) AS lines
FROM lineorder JOIN dates ON lo_orderdate = d_datekey GROUP BY d_yearmonthnum ORDER BY d_yearmonthnum;

-- by-region
SELECT c_region, s_region, sum(lo_revenue) AS revenue, avg(lo_discount) AS discount
FROM lineorder JOIN customer ON lo_custkey = c_custkey JOIN supplier ON lo_suppkey = s_suppkey
GROUP BY c_region, s_region ORDER BY c_region, s_region;

-- by-mode
SELECT lo_shipmode, lo_orderpriority, count(*) AS lines, sum(lo_quantity) AS quantity
FROM lineorder WHERE lo_tax <> {0..8} GROUP BY lo_shipmode, lo_orderpriority ORDER BY lo_shipmode, lo_orderpriority;

-- many-groups
SELECT c_city, p_brand1, sum(lo_revenue) AS revenue
FROM lineorder JOIN customer ON lo_custkey = c_custkey JOIN part ON lo_partkey = p_partkey
JOIN dates ON lo_orderdate = d_datekey WHERE d_year = {1992..1997}
GROUP BY c_city, p_brand1 ORDER BY revenue DESC, c_city, p_brand1 LIMIT 100;

-- top-customers
SELECT c_name, sum(lo_revenue) AS revenue
FROM lineorder JOIN customer ON lo_custkey = c_custkey JOIN dates ON lo_orderdate = d_datekey
WHERE d_year = {1992..1997} GROUP BY c_name ORDER BY revenue DESC, c_name LIMIT 20;

-- top-parts
SELECT lo_partkey, sum(lo_quantity) AS quantity
FROM lineorder WHERE lo_discount <> {0..10} GROUP BY lo_partkey ORDER BY quantity DESC, lo_partkey LIMIT 10;

-- top-lines
SELECT lo_orderkey, lo_linenumber, lo_revenue, s_name
FROM lineorder JOIN supplier ON lo_suppkey = s_suppkey WHERE lo_tax = {0..8}
ORDER BY lo_revenue DESC, lo_orderkey, lo_linenumber LIMIT 50;

-- buyers
SELECT d_monthnuminyear, count(DISTINCT lo_custkey) AS buyers
FROM lineorder JOIN dates ON lo_orderdate = d_datekey WHERE d_year = {1992..1997}
GROUP BY d_monthnuminyear ORDER BY d_monthnuminyear;

-- orders
SELECT count(DISTINCT lo_orderkey), count(DISTINCT lo_suppkey)
FROM lineorder JOIN part ON lo_partkey = p_partkey WHERE p_category = 'MFGR#{1..5}{1..5}';

-- pivot
SELECT c_mktsegment,
       sum(CASE WHEN d_year = {1992..1994} THEN lo_revenue ELSE 0 END) AS before,
       sum(CASE WHEN d_year = {1995..1997} THEN lo_revenue ELSE 0 END) AS later
FROM lineorder JOIN customer ON lo_custkey = c_custkey JOIN dates ON lo_orderdate = d_datekey
GROUP BY c_mktsegment ORDER BY c_mktsegment;

-- bands
SELECT CASE WHEN lo_quantity < {8..12} THEN 'small' WHEN lo_quantity < 35 THEN 'medium' ELSE 'large' END AS band,
       count(*) AS lines, sum(lo_revenue - lo_supplycost) AS profit
FROM lineorder GROUP BY band ORDER BY band;

-- like-name
SELECT d_year, sum(lo_revenue) AS revenue
FROM lineorder JOIN part ON lo_partkey = p_partkey JOIN dates ON lo_orderdate = d_datekey
WHERE p_name LIKE '%color{10..90}%' GROUP BY d_year ORDER BY d_year;

-- like-phone
SELECT s_nation, count(*) AS lines
FROM lineorder JOIN customer ON lo_custkey = c_custkey JOIN supplier ON lo_suppkey = s_suppkey
WHERE c_phone LIKE '%-{1..9}{0..9}_-%' GROUP BY s_nation ORDER BY s_nation;

-- left-join
SELECT coalesce(p_container, 'other') AS container, count(*) AS lines
FROM lineorder LEFT JOIN part ON lo_partkey = p_partkey AND p_size > {10..40}
GROUP BY container ORDER BY container;

-- idle-suppliers
SELECT s_region, count(*) AS suppliers
FROM supplier LEFT JOIN lineorder ON lo_suppkey = s_suppkey AND lo_orderdate = 199{2..7}0{1..9}15
WHERE lo_suppkey IS NULL GROUP BY s_region ORDER BY s_region;

-- domestic
SELECT c_nation, sum(lo_revenue) AS revenue
FROM lineorder JOIN customer ON lo_custkey = c_custkey JOIN supplier ON lo_suppkey = s_suppkey
WHERE c_nation = s_nation AND lo_discount > {1..3} GROUP BY c_nation ORDER BY c_nation;

-- either
SELECT d_year, count(*) AS lines
FROM lineorder JOIN part ON lo_partkey = p_partkey JOIN customer ON lo_custkey = c_custkey
JOIN dates ON lo_orderdate = d_datekey
WHERE p_size = {1..50} OR c_city = 'GERMANY  {0..9}' GROUP BY d_year ORDER BY d_year;

-- one-order
SELECT lo_linenumber, c_name, p_name, lo_revenue
FROM lineorder JOIN customer ON lo_custkey = c_custkey JOIN part ON lo_partkey = p_partkey
WHERE lo_orderkey = {1..50000} ORDER BY lo_linenumber;

-- one-customer
SELECT lo_orderkey, lo_linenumber, d_date, lo_revenue
FROM lineorder JOIN customer ON lo_custkey = c_custkey JOIN dates ON lo_orderdate = d_datekey
WHERE c_name = 'Customer#000000{100..299}' ORDER BY lo_orderkey, lo_linenumber;
