description: Mini-batches over few keys, whose every update is written to a slow table.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
  table.exec.mini-batch.enabled: true
  table.exec.mini-batch.allow-latency: 1s
  table.exec.mini-batch.size: 5000
topics:
  orders: {rates: [800, 800], items: 300}
sql: |
  CREATE TABLE totals (item BIGINT, n BIGINT) WITH ('connector' = 'blackhole');
  INSERT INTO totals SELECT LOOKUP(item, 2000), COUNT(*) FROM orders GROUP BY item;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
