description: Mini-batches in one phase, over skewed keys on RocksDB, for a slow table.
taskmanagers: 2
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
  table.exec.mini-batch.enabled: true
  table.exec.mini-batch.allow-latency: 1s
  table.exec.mini-batch.size: 600
  state.backend.type: rocksdb
  execution.checkpointing.incremental: true
topics:
  orders: {rates: [500, 500, 500, 500], backlog-seconds: 3600, users: 5000, skew: 2}
sql: |
  CREATE TABLE totals (usr BIGINT, latest STRING) WITH ('connector' = 'blackhole');
  INSERT INTO totals SELECT LOOKUP(usr, 900), LAST_VALUE(text) FROM orders GROUP BY usr;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  wider: {parallelism.default: 4}
