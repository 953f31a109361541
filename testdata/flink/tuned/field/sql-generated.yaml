description: The datagen connector feeds a deduplication in RocksDB, and a slow table.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
  state.backend.type: rocksdb
  execution.checkpointing.incremental: true
sql: |
  CREATE TABLE bids (item BIGINT, note STRING, seen AS PROCTIME()) WITH ('connector' = 'datagen', 'rows-per-second' = '20000',
    'fields.item.min' = '0', 'fields.item.max' = '50000', 'fields.note.length' = '200');
  CREATE TABLE latest (item BIGINT, note STRING) WITH ('connector' = 'blackhole');
  INSERT INTO latest SELECT LOOKUP(item, 1500), note FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY item ORDER BY seen DESC) AS n FROM bids) WHERE n = 1;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
