description: Two-phase tumbling windows on RocksDB fire back to back into a slow table.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
  state.backend.type: rocksdb
  execution.checkpointing.incremental: true
topics:
  orders: {rates: [600, 600], backlog-seconds: 3600, items: 2500}
sql: |
  CREATE TABLE totals (item BIGINT, n BIGINT) WITH ('connector' = 'blackhole');
  INSERT INTO totals SELECT LOOKUP(item, 800), COUNT(*)
  FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '5' SECOND)) GROUP BY item, window_start, window_end;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  debloated: {taskmanager.network.memory.buffer-debloat.enabled: true, taskmanager.network.memory.buffer-debloat.target: 300ms}
