description: Running totals on RocksDB, from uneven partitions with no backlog at the start, which fall behind.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
  state.backend.type: rocksdb
  execution.checkpointing.incremental: true
topics:
  orders: {rates: [500, 300, 200, 200], users: 100000, skew: 2}
sql: |
  CREATE TABLE totals (usr BIGINT, amount DOUBLE, text STRING, segment BIGINT, PRIMARY KEY (usr) NOT ENFORCED)
  WITH ('connector' = 'upsert-kafka', $OUTPUT, 'key.format' = 'json', 'value.format' = 'json');
  INSERT INTO totals SELECT usr, SUM(amount), LAST_VALUE(text), LOOKUP(usr, MAX(millis), 2200) FROM orders GROUP BY usr;
warm-up-seconds: 40
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
