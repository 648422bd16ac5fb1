-- Invented rows, with gaps, ties, namesakes and cells that are not understood.
CREATE FUNCTION pg_temp.roll(seed text, sides integer) RETURNS integer
  RETURN ('x' || left(md5(seed), 7))::bit(28)::integer % sides;
CREATE FUNCTION pg_temp.one_of(seed text, VARIADIC choices text[]) RETURNS text
  RETURN choices[1 + pg_temp.roll(seed, cardinality(choices))];

INSERT INTO suppliers VALUES
  (1, 'Alder & Sons', 'Norway', 1921), (2, 'Café Brûlé', 'France', 1987), (3, 'O''Dell Mills', 'Ireland', NULL),
  (4, 'Birch Works', 'Norway', 2003), (5, 'Idle Hands', NULL, 1987), (6, 'Кедр', 'France', 1950);

INSERT INTO products
SELECT n,
  CASE WHEN n IN (7, 8) THEN 'Twin Lamp' WHEN n = 9 THEN NULL ELSE
    (ARRAY['Oak', 'Pine', 'Slate', 'Linen', 'Brass', 'Cork', 'Jute', 'Clay', 'Wool', 'Reed'])[1 + n % 10] || ' ' ||
    (ARRAY['Plank', 'Stool', 'Basket', 'Kettle', 'Mirror', 'Ladder', 'Rug', 'Vase', 'Bench', 'Crate', 'Tray', 'Urn', 'Jar'])[1 + n / 10] END,
  pg_temp.one_of('s' || n, '1', '1', '1', '2', '3', '4', '6', NULL)::integer,
  pg_temp.one_of('c' || n, 'Furniture', 'Furniture', 'Furniture', 'Kitchen', 'Kitchen', 'Décor', 'N/A', '', NULL),
  CASE WHEN n % 17 > 0 THEN pg_temp.roll('p' || n, 40) * 2.5 END,
  CASE WHEN n = 5 THEN 'NaN' ELSE pg_temp.roll('k' || n, 40) * 2.5 + pg_temp.roll('j' || n, 2) * 0.1 END,
  pg_temp.roll('w' || n, 30) / 10.0,
  CASE WHEN n = 40 THEN 'a pinch' ELSE pg_temp.one_of('d' || n, '250 mg', '500 mg', '0.5 g', '2 g', '10 mg', NULL) END,
  pg_temp.one_of('i' || n, 'true', 'true', 'false', NULL)::boolean,
  pg_temp.one_of('o' || n, 'Yes', 'no', ' yes ', 'No', '-'),
  CASE WHEN n % 13 > 0 THEN DATE '2019-12-01' + pg_temp.roll('l' || n, 28) * 30 END,
  pg_temp.one_of('u' || n, 'Red|Blue', 'Blue', 'Green|Red|Red', 'White', NULL),
  string_to_array(pg_temp.one_of('t' || n, 'new,sale', 'sale', 'gift,new', NULL), ','),
  pg_temp.one_of('z' || n, '01730', '10115', '00100')
FROM generate_series(1, 120) AS n;

INSERT INTO customers
SELECT md5('c' || n)::uuid, (ARRAY['Ada', 'Ben', 'Cy', 'Dee', 'Émile'])[1 + n % 5],
  (ARRAY['Marr', 'Quill', 'Nib', 'Ink'])[1 + n / 5 % 4], pg_temp.one_of('y' || n, 'Oslo', 'São Paulo', 'Lyon', NULL)
FROM generate_series(0, 20) AS n;

INSERT INTO orders
SELECT 1000 + n, md5('c' || pg_temp.roll('b' || n, 1 + pg_temp.roll('a' || n, 19)))::uuid,
  TIMESTAMPTZ '2020-01-01 00:00+00' + pg_temp.roll('h' || n, 2500) * INTERVAL '7 hours',
  pg_temp.one_of('x' || n, 'shipped', 'shipped', 'open', 'cancelled'),
  CASE WHEN n = 77 THEN 'Infinity' ELSE round(pg_temp.roll('f' || n, 900) / 20.0, 2) END
FROM generate_series(1, 200) AS n;

INSERT INTO order_lines
SELECT DISTINCT ON (1, 2) 1001 + pg_temp.roll('o' || n, 190), 1 + pg_temp.roll('r' || n, 100), 1 + pg_temp.roll('q' || n, 6)
FROM generate_series(1, 400) AS n ORDER BY 1, 2, 3;

INSERT INTO refunds
SELECT row_number() OVER (ORDER BY order_id, product_id), order_id, product_id, quantity * 1.25 + product_id % 4
FROM order_lines WHERE product_id % 7 = 0;

INSERT INTO visits
SELECT pg_temp.one_of('v' || n, 'Fay', 'Gus', 'Hal', 'Ivy'), 5 + 5 * pg_temp.roll('m' || n, 8) FROM generate_series(1, 60) AS n;

INSERT INTO rainfall
SELECT town, year, 400 + pg_temp.roll(town || year, 50) * 10
FROM unnest(ARRAY['Norwick', 'Eastby', 'Southport']) AS town, generate_series(2001, 2020) AS year;

-- More rows than a sample takes. The last have cells that the first lack.
INSERT INTO meters
SELECT n, CASE n WHEN 5250 THEN 'Vieux Moulin d''Été' ELSE 'Meter ' || translate(n::text, '0123456789', 'abcdefghij') END,
  CASE WHEN n > 5200 AND n % 3 = 0 THEN 'Île-Neuve' ELSE pg_temp.one_of('e' || n, 'North', 'South', 'unknown') END,
  pg_temp.roll('g' || n, 100) + CASE WHEN n = 5250 THEN 500 ELSE 0 END,
  CASE WHEN n > 5290 THEN '1.5 kW' ELSE pg_temp.one_of('t' || n, '40 W', '60 W') END
FROM generate_series(1, 5300) AS n;
