#include "support/shop.hpp"

namespace sqlore::testing {

Shop::Shop() {
  run_sql("shop.sqlite", R"(
    CREATE TABLE customers (
      id INTEGER PRIMARY KEY,
      name TEXT NOT NULL,
      city TEXT,
      customer_tier TEXT, -- how much support they get
      ssn TEXT
    );
    CREATE TABLE orders (
      id INTEGER PRIMARY KEY,
      customer_id INTEGER REFERENCES customers,
      total_cents INTEGER,
      ordered_at TEXT
    );
    CREATE TABLE salaries (id INTEGER PRIMARY KEY, amount TEXT);
    INSERT INTO customers VALUES (1, 'Alder Works', 'Porto', 'enterprise', 'SECRET-1'),
      (2, '北京贸易', 'Beijing', 'starter', 'SECRET-2'), (3, 'Cedar Mills', 'Porto', 'enterprise', 'SECRET-3');
    INSERT INTO orders WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 120)
      SELECT i, i % 3 + 1, i * 100, date('2026-01-01', i || ' days') FROM n;
    INSERT INTO salaries VALUES (1, 'SECRET-9');
  )");
  configure();
}

void Shop::configure(const std::string& more) const {
  write("sqlore.yaml", R"(connections:
  shop:
    url: shop.sqlite
    denied_tables: [salaries]
    hidden_columns: {customers: [ssn]}
)" + more + "\n");
}

std::string model_at(const std::string& url) {
  return "model: {provider: openai, name: scripted, api_key: none, retries: 0, url: \"" + url +
         "\"}\n";
}

}  // namespace sqlore::testing
