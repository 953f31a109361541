description: Tumbling windows for each user keep up, and fire into a slow table.
taskmanagers: 2
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [600, 600], users: 20000, skew: 2}
sql: |
  CREATE TABLE totals (usr BIGINT, n BIGINT) WITH ('connector' = 'blackhole');
  INSERT INTO totals SELECT LOOKUP(usr, 1000), COUNT(*)
  FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '5' SECOND)) GROUP BY usr, window_start, window_end;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
