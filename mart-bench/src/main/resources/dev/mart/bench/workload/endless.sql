-- scan
SELECT count(*) FROM lineorder, generate_series(1, 100000) AS n WHERE md5(lo_shipmode || lo_revenue + n) < '00001';

-- join
SELECT sum(a.lo_revenue % (b.lo_quantity + 1)) FROM lineorder AS a JOIN lineorder AS b ON a.lo_tax = b.lo_discount;

-- groups
SELECT count(*) FROM (SELECT DISTINCT lo_orderkey, lo_partkey + n FROM lineorder, generate_series(1, 100000) AS n) AS pairs;

-- sort
SELECT max(place) FROM (SELECT rank() OVER (ORDER BY lo_revenue + n, lo_orderkey) AS place
                        FROM lineorder, generate_series(1, 100000) AS n) AS ranked;
