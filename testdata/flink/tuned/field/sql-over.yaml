description: A running sum over event time, written to a slow table.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [1000, 1000], backlog-seconds: 3600, users: 2000}
sql: |
  CREATE TABLE sums (usr BIGINT, amount DOUBLE) WITH ('connector' = 'blackhole');
  INSERT INTO sums SELECT LOOKUP(usr, 700), SUM(amount) OVER (PARTITION BY usr ORDER BY ts ROWS BETWEEN 5 PRECEDING AND CURRENT ROW) FROM orders;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
