-- The demo's database: a wholesaler of office supplies, January 2025 to December 2026.
-- Every value is computed from a row number, so each run gives the same data.
BEGIN;

CREATE TABLE customers (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  customer_tier TEXT NOT NULL, -- enterprise, business or starter
  country TEXT NOT NULL, -- two-letter code
  tax_id TEXT NOT NULL,
  signed_up_on TEXT NOT NULL,
  deleted_at TEXT
);

CREATE TABLE products (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  category TEXT NOT NULL,
  price_cents INTEGER NOT NULL -- list price
);

CREATE TABLE orders (
  id INTEGER PRIMARY KEY,
  customer_id INTEGER NOT NULL REFERENCES customers (id),
  ordered_at TEXT NOT NULL,
  status TEXT NOT NULL, -- completed, pending, cancelled or refunded
  total_cents INTEGER NOT NULL,
  deleted_at TEXT
);

CREATE TABLE order_items (
  order_id INTEGER NOT NULL REFERENCES orders (id),
  product_id INTEGER NOT NULL REFERENCES products (id),
  quantity INTEGER NOT NULL,
  unit_price_cents INTEGER NOT NULL, -- after the customer's discount
  PRIMARY KEY (order_id, product_id)
);

CREATE TABLE refunds (
  id INTEGER PRIMARY KEY,
  order_id INTEGER NOT NULL UNIQUE REFERENCES orders (id),
  refunded_on TEXT NOT NULL,
  amount_cents INTEGER NOT NULL,
  reason TEXT NOT NULL
);

CREATE TABLE support_tickets (
  id INTEGER PRIMARY KEY,
  customer_id INTEGER NOT NULL REFERENCES customers (id),
  topic TEXT NOT NULL,
  priority TEXT NOT NULL, -- urgent, high, normal or low
  opened_at TEXT NOT NULL,
  closed_at TEXT -- NULL while open
);

CREATE TABLE payroll (
  id INTEGER PRIMARY KEY,
  employee_code TEXT NOT NULL,
  department TEXT NOT NULL,
  salary_cents INTEGER NOT NULL -- yearly
);

CREATE INDEX orders_by_customer ON orders (customer_id);

-- Five pseudo-random numbers for each row number, from the Park-Miller generator.
CREATE TEMP TABLE dice (n INTEGER PRIMARY KEY, a, b, c, d, e);
WITH RECURSIVE rolls (n, seed) AS (
  SELECT 1, 20250113
  UNION ALL
  SELECT n + 1, seed * 48271 % 2147483647 FROM rolls WHERE n < 6000
)
INSERT INTO dice
SELECT n, seed, seed * 742938285 % 2147483647, seed * 950706376 % 2147483647,
       seed * 1226874159 % 2147483647, seed * 62089911 % 2147483647
FROM rolls;

INSERT INTO customers
SELECT n,
       ('["Amber", "Basalt", "Cedar", "Drift", "Ember", "Fjord", "Granite", "Harbor", "Indigo",
          "Juniper", "Kestrel", "Lantern", "Meadow", "Nimbus", "Orchard", "Pebble", "Quartz",
          "Ripple", "Saffron", "Tundra"]' ->> (n % 20)) || ' ' ||
       ('["Freight", "Foods", "Optics", "Textiles", "Robotics", "Studios", "Marine", "Ceramics",
          "Energy", "Travel", "Printing", "Farms", "Clinics", "Audio", "Tools"]'
        ->> (((n - 1) / 20 + n % 20) % 15)),
       CASE WHEN a % 100 < 14 THEN 'enterprise' WHEN a % 100 < 50 THEN 'business'
            ELSE 'starter' END,
       '["US", "US", "US", "DE", "DE", "GB", "FR", "CA", "JP", "BR"]' ->> (b % 10),
       printf('TX-%09d', c % 1000000000),
       date('2023-01-01', printf('+%d days', d % 730)),
       CASE WHEN e % 100 < 8 THEN datetime('2026-12-31 18:00', printf('+%d minutes', n)) END
FROM dice WHERE n <= 300;

WITH kinds (position, name, category, price_cents) AS (
  VALUES (0, 'Desk', 'furniture', 32900), (1, 'Chair', 'furniture', 18900),
         (2, 'Bookcase', 'furniture', 14500), (3, 'Monitor', 'electronics', 21900),
         (4, 'Keyboard', 'electronics', 4900), (5, 'Headset', 'electronics', 7900),
         (6, 'Notebook', 'stationery', 650), (7, 'Pen Set', 'stationery', 1150),
         (8, 'Whiteboard', 'stationery', 8900), (9, 'Coffee Maker', 'kitchen', 12900),
         (10, 'Kettle', 'kitchen', 3900), (11, 'Mug', 'kitchen', 850)
), ranges (position, name, percent) AS (
  VALUES (0, 'Basic', 100), (1, 'Plus', 140), (2, 'Pro', 210)
)
INSERT INTO products
SELECT k.position * 3 + r.position + 1, k.name || ' ' || r.name, k.category,
       k.price_cents * r.percent / 100
FROM kinds AS k, ranges AS r;

-- How often and how much each customer buys. A few in the business tier rival the largest.
CREATE TEMP TABLE sizes (customer_id INTEGER PRIMARY KEY, size);
INSERT INTO sizes
SELECT id, CASE WHEN customer_tier = 'enterprise' THEN 6 WHEN customer_tier = 'starter' THEN 1
                WHEN id % 10 = 0 THEN 6 ELSE 2 END
FROM customers;

-- Larger customers hold more tickets in the draw for each order.
CREATE TEMP TABLE draw (ticket INTEGER PRIMARY KEY, customer_id);
INSERT INTO draw (customer_id)
SELECT customer_id FROM sizes JOIN dice ON n <= size ORDER BY customer_id;

INSERT INTO orders
SELECT n, customer_id, ordered_at,
       CASE WHEN c % 100 < 8 THEN 'cancelled'
            WHEN ordered_at >= '2026-12-18' THEN 'pending'
            WHEN c % 100 < 14 THEN 'refunded' ELSE 'completed' END,
       0,
       CASE WHEN d % 100 < 5 THEN datetime(ordered_at, '+20 minutes') END
FROM (SELECT *, datetime('2025-01-01 07:00', printf('+%d days', (n - 1) * 730 / 6000),
                         printf('+%d seconds', b % 43200)) AS ordered_at
      FROM dice)
JOIN draw ON ticket = 1 + a % (SELECT count(*) FROM draw);

INSERT INTO order_items
SELECT o.id, p.id,
       1 + roll.d / 100 / line.n % (4 * size),
       p.price_cents
           * CASE c.customer_tier WHEN 'enterprise' THEN 85 WHEN 'business' THEN 95 ELSE 100 END
           / 100
FROM orders AS o
CROSS JOIN customers AS c ON c.id = o.customer_id
CROSS JOIN sizes ON sizes.customer_id = c.id
CROSS JOIN dice AS roll ON roll.n = o.id
CROSS JOIN dice AS line ON line.n <= 1 + roll.e % 4
CROSS JOIN products AS p ON p.id = 1 + (roll.e / 4 + line.n * 7) % 36;

UPDATE orders
SET total_cents = (SELECT sum(quantity * unit_price_cents) FROM order_items
                   WHERE order_id = orders.id);

INSERT INTO refunds (order_id, refunded_on, amount_cents, reason)
SELECT id, strftime('%d/%m/%Y', ordered_at, printf('+%d days', 2 + a / 1000 % 12)), total_cents,
       '["damaged", "damaged", "late delivery", "wrong item", "changed mind"]' ->> (b / 1000 % 5)
FROM orders JOIN dice ON n = id
WHERE status = 'refunded' AND deleted_at IS NULL
ORDER BY id;

INSERT INTO support_tickets
SELECT n, 1 + e % 300,
       '["delivery", "delivery", "billing", "returns", "account"]' ->> (a / 100 % 5),
       '["urgent", "high", "high", "normal", "normal", "normal", "normal", "low", "low", "low"]'
       ->> (b / 100 % 10),
       opened_at,
       CASE WHEN c / 100 % 900 >= n / 4
            THEN datetime(opened_at, printf('+%d hours', 1 + d / 100 % 96)) END
FROM (SELECT *, datetime('2025-01-02 08:00', printf('+%d days', n * 720 / 900),
                         printf('+%d seconds', d % 36000)) AS opened_at
      FROM dice WHERE n <= 900);

INSERT INTO payroll
SELECT n, printf('E%03d', n), '["sales", "support", "warehouse", "finance"]' ->> (a % 4),
       (38000 + b % 60 * 1000) * 100
FROM dice WHERE n <= 40;

DROP TABLE dice;
DROP TABLE sizes;
DROP TABLE draw;
COMMIT;
