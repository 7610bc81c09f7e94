-- <query top_enterprise_customers>
-- <description>Which 5 enterprise customers spent the most in Q3 2026?</description>
-- <query>
SELECT c.name, sum(o.total_cents) / 100.0 AS spent_dollars
FROM orders AS o
JOIN customers AS c ON c.id = o.customer_id
WHERE c.customer_tier = 'enterprise'
  AND c.deleted_at IS NULL
  AND o.status = 'completed'
  AND o.deleted_at IS NULL
  AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'
GROUP BY c.id
ORDER BY spent_dollars DESC
LIMIT 5
-- </query>

-- <query monthly_revenue>
-- <description>What was the revenue in each month of 2026?</description>
-- <query>
SELECT strftime('%Y-%m', o.ordered_at) AS month, sum(o.total_cents) / 100.0 AS revenue_dollars
FROM orders AS o
WHERE o.status = 'completed'
  AND o.deleted_at IS NULL
  AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
GROUP BY month
ORDER BY month
-- </query>

-- <query revenue_by_category>
-- <description>What was the revenue by product category in 2026?</description>
-- <query>
SELECT p.category, sum(i.quantity * i.unit_price_cents) / 100.0 AS revenue_dollars
FROM order_items AS i
JOIN orders AS o ON o.id = i.order_id
JOIN products AS p ON p.id = i.product_id
WHERE o.status = 'completed'
  AND o.deleted_at IS NULL
  AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
GROUP BY p.category
ORDER BY revenue_dollars DESC
-- </query>

-- <query best_selling_products>
-- <description>Which 10 products sold the most units?</description>
-- <query>
SELECT p.name, sum(i.quantity) AS units
FROM order_items AS i
JOIN orders AS o ON o.id = i.order_id
JOIN products AS p ON p.id = i.product_id
WHERE o.status = 'completed'
  AND o.deleted_at IS NULL
GROUP BY p.id
ORDER BY units DESC, p.name
LIMIT 10
-- </query>

-- <query order_value_by_tier>
-- <description>What is the average order value for each customer tier?</description>
-- <query>
SELECT c.customer_tier, round(avg(o.total_cents) / 100.0, 2) AS average_dollars
FROM orders AS o
JOIN customers AS c ON c.id = o.customer_id
WHERE o.status = 'completed'
  AND o.deleted_at IS NULL
GROUP BY c.customer_tier
ORDER BY average_dollars DESC
-- </query>

-- <query refund_rate>
-- <description>What was the refund rate in 2026?</description>
-- <query>
SELECT round(100.0 * sum(o.status = 'refunded') / count(*), 1) AS refund_percent
FROM orders AS o
WHERE o.status IN ('completed', 'refunded')
  AND o.deleted_at IS NULL
  AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
-- </query>

-- <query monthly_refunds>
-- <description>How much was refunded in each month of 2026?</description>
-- <query>
SELECT substr(refunded_on, 7, 4) || '-' || substr(refunded_on, 4, 2) AS month,
       sum(amount_cents) / 100.0 AS refunded_dollars
FROM refunds
WHERE substr(refunded_on, 7, 4) = '2026'
GROUP BY month
ORDER BY month
-- </query>
