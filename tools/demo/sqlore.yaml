knowledge: knowledge
connections:
  shop:
    url: sqlite:shop.sqlite
    description: Customers, orders and support of a business-to-business shop
    denied_tables: [payroll]
    hidden_columns: {customers: [tax_id]}
