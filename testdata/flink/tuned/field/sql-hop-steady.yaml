description: Hopping windows in two phases keep up, and fire into a slow table.
taskmanagers: 2
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [600, 600], items: 2000}
sql: |
  CREATE TABLE totals (item BIGINT, amount DOUBLE) WITH ('connector' = 'blackhole');
  INSERT INTO totals SELECT LOOKUP(item, 1500), SUM(amount)
  FROM TABLE(HOP(TABLE orders, DESCRIPTOR(ts), INTERVAL '4' SECOND, INTERVAL '12' SECOND)) GROUP BY item, window_start, window_end;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
