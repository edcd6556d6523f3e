-- by-kind
SELECT kind, count(*) AS visits, sum(spent) AS spent
FROM visit JOIN page ON visit.page = page.path WHERE section = 's{0..19}' GROUP BY kind ORDER BY kind;

-- by-country
SELECT country, plan, sum(spent) AS spent
FROM visit LEFT JOIN account ON visit.account = account.id WHERE seconds > {100..200}
GROUP BY country, plan ORDER BY country, plan;

-- both
SELECT section, plan, count(spent) AS purchases
FROM visit JOIN page ON visit.page = page.path JOIN account ON visit.account = account.id
WHERE country = 'c{0..59}' AND kind <> 'k{0..5}' GROUP BY section, plan ORDER BY section, plan;

-- strangers
SELECT count(*), sum(seconds) FROM visit
WHERE seconds < {300..400} AND NOT EXISTS (SELECT 1 FROM account WHERE account.id = visit.account);
