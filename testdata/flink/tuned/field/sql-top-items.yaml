description: The best items of each tumbling window, over a topic that keeps up, for a slow table.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [800, 800], items: 3000}
sql: |
  CREATE TABLE best (item BIGINT, amount DOUBLE) WITH ('connector' = 'blackhole');
  INSERT INTO best SELECT LOOKUP(item, 2500), total FROM (
    SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY total DESC) AS n FROM (
      SELECT item, window_start, window_end, SUM(amount) AS total
      FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '5' SECOND)) GROUP BY item, window_start, window_end)) WHERE n <= 1000;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
