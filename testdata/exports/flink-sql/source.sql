-- The full data, as text. The runner sets its path.
CREATE TABLE source (
  cell_1 STRING,
  cell_2 STRING,
  cell_3 STRING,
  cell_4 STRING,
  cell_5 STRING,
  rowtime AS CASE
    WHEN cell_1 = 'event_time' THEN TIMESTAMP '1970-01-01 00:00:00.000'
    ELSE CAST(CAST(REPLACE(REPLACE(NULLIF(cell_1, 'event_time'), 'T', ' '), 'Z', '') AS TIMESTAMP(6)) AS TIMESTAMP(3))
  END,
  WATERMARK FOR rowtime AS rowtime - INTERVAL '30' SECOND
) WITH (
  'connector' = 'filesystem',
  'format' = 'csv',
  'csv.field-delimiter' = ',',
  'csv.null-literal' = ''
);

CREATE TEMPORARY VIEW events AS
SELECT
  rowtime,
  CAST(REPLACE(REPLACE(NULLIF(cell_1, 'event_time'), 'T', ' '), 'Z', '') AS TIMESTAMP(6)) AS `event_time`,
  cell_2 AS `city`,
  CAST(NULLIF(cell_4, 'items') AS BIGINT) AS `items`,
  CAST(NULLIF(cell_3, 'it''s "net" `${x}`') AS DECIMAL(22, 2)) AS `it_s_net_x`
FROM source
WHERE cell_1 IS DISTINCT FROM 'event_time';
