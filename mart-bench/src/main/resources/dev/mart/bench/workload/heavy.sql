-- rank
SELECT place, count(*) AS lines, sum(lo_revenue) AS revenue
FROM (SELECT lo_revenue, rank() OVER (PARTITION BY lo_custkey ORDER BY lo_revenue DESC) AS place
      FROM lineorder WHERE lo_tax = {0..8}) AS ranked
GROUP BY place ORDER BY place;

-- moving-sum
SELECT max(total), min(total)
FROM (SELECT sum(lo_revenue) OVER (PARTITION BY lo_suppkey ORDER BY lo_orderkey, lo_linenumber ROWS 9 PRECEDING) AS total
      FROM lineorder WHERE lo_tax = {0..8}) AS sums;

-- sort
SELECT lo_revenue, lo_orderkey, lo_linenumber FROM lineorder WHERE lo_tax <> {0..8} AND lo_discount < 2
ORDER BY lo_revenue, lo_orderkey, lo_linenumber LIMIT 10 OFFSET 5000000;

-- groups
SELECT count(*), max(revenue)
FROM (SELECT sum(lo_revenue) AS revenue FROM lineorder WHERE lo_discount IN ({0..4}, {5..10})
      GROUP BY lo_custkey, lo_partkey) AS pairs;
