CREATE TABLE suppliers (id integer PRIMARY KEY, name text, country varchar(20), founded smallint);
CREATE TABLE products (
  product_id integer PRIMARY KEY,
  name text,
  supplier_id integer REFERENCES suppliers (id),
  category text,
  price_usd numeric(8, 2),
  cost_usd double precision,
  "Weight ""net"" (kg)" real,
  dose text,
  in_stock boolean,
  organic text,
  launched date,
  colours text,
  tags text[],
  zip char(5)
);
CREATE TABLE customers (id uuid PRIMARY KEY, first_name text, last_name text, city text);
CREATE TABLE orders (
  order_id bigint PRIMARY KEY,
  customer_id uuid REFERENCES customers (id),
  placed timestamptz,
  status text,
  freight numeric
);
CREATE TABLE order_lines (
  order_id bigint REFERENCES orders (order_id),
  product_id integer REFERENCES products (product_id),
  quantity integer,
  PRIMARY KEY (order_id, product_id)
);
CREATE TABLE refunds (
  refund_id integer PRIMARY KEY,
  line_order bigint,
  line_product integer,
  amount numeric(6, 2),
  FOREIGN KEY (line_order, line_product) REFERENCES order_lines (order_id, product_id)
);
CREATE TABLE visits (visitor text, minutes integer);
CREATE TABLE rainfall (town text, year integer, rain_mm integer, PRIMARY KEY (town, year));
CREATE TABLE meters (meter_id integer PRIMARY KEY, label text, district text, level integer, rated text);
