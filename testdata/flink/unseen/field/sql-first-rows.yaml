description: A deduplication on RocksDB keeps each order's first row, for a slow table.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
  state.backend.type: rocksdb
  execution.checkpointing.incremental: true
topics:
  orders: {rates: [900, 900, 900, 900], backlog-seconds: 3600, text: 200}
sql: |
  CREATE TABLE firsts (id BIGINT, text STRING) WITH ('connector' = 'blackhole');
  CREATE VIEW timed AS SELECT *, PROCTIME() AS seen FROM orders;
  INSERT INTO firsts SELECT LOOKUP(id, 900), text
  FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY id ORDER BY seen) AS n FROM timed) WHERE n = 1;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  wider: {parallelism.default: 4}
