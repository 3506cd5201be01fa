-- The windowing. It knows nothing of where the rows of `events` come from.
WITH kept AS (
  SELECT *
  FROM events
  WHERE `city` <> 'o''b"\ {{x}};' AND COALESCE(`items`, 1) > 0
)
SELECT
  window_start,
  window_end,
  window_time,
  `city`,
  COUNT(*) AS `orders`,
  MAX(`items`) AS `most`,
  SUM(`it_s_net_x`) AS `net`
FROM SESSION(TABLE kept PARTITION BY (`city`), DESCRIPTOR(rowtime), INTERVAL '1' MINUTE)
GROUP BY window_start, window_end, window_time, `city`;
