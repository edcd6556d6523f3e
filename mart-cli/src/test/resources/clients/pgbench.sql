\set n random(1, 9)
BEGIN;
INSERT INTO other."All Types" (a, "Select") VALUES (:n, '1 day');
SELECT count(*) FROM sale JOIN shop ON shop.id = sale.shop WHERE shop.id = :n;
COMMIT;
