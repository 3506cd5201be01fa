-- The results as windowcli writes them. `windowed` is the query of job.sql.
CREATE TEMPORARY VIEW results AS
SELECT
  window_time,
  REGEXP_REPLACE(REPLACE(CAST(window_start AS STRING), ' ', 'T'), '\.?0+$', '') || 'Z' AS window_start,
  REGEXP_REPLACE(REPLACE(CAST(window_end AS STRING), ' ', 'T'), '\.?0+$', '') || 'Z' AS window_end,
  `city`,
  `orders`,
  `most`,
  `net`
FROM windowed;
