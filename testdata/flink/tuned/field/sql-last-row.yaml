description: A deduplication in mini-batches keeps the last row of each user, for a slow table.
config:
  parallelism.default: 3
  execution.checkpointing.interval: 3s
  table.exec.mini-batch.enabled: true
  table.exec.mini-batch.allow-latency: 3s
  table.exec.mini-batch.size: 1000
topics:
  orders: {rates: [1000, 1000, 1000], backlog-seconds: 3600, users: 3000, text: 400}
sql: |
  CREATE TABLE latest (usr BIGINT, text STRING) WITH ('connector' = 'blackhole');
  INSERT INTO latest SELECT LOOKUP(usr, 450), text FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY usr ORDER BY PROCTIME() DESC) AS n FROM orders) WHERE n = 1;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
