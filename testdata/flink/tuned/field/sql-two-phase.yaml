description: A local and a global aggregate over few items, in small mini-batches, on RocksDB.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
  table.exec.mini-batch.enabled: true
  table.exec.mini-batch.allow-latency: 500ms
  table.exec.mini-batch.size: 500
  state.backend.type: rocksdb
  execution.checkpointing.incremental: true
topics:
  orders: {rates: [500, 500, 500, 500], backlog-seconds: 3600, items: 3000}
sql: |
  CREATE TABLE totals (item BIGINT, amount DOUBLE) WITH ('connector' = 'blackhole');
  INSERT INTO totals SELECT LOOKUP(item, 1000), SUM(amount) FROM orders GROUP BY item;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  wider: {parallelism.default: 4}
