description: An interval join of two topics that keep up, for a table that nearly does not.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [400, 400]}
  payments: {rates: [400, 400], users: 7000, text: 120}
sql: |
  CREATE TABLE paid (usr BIGINT, text STRING) WITH ('connector' = 'blackhole');
  INSERT INTO paid SELECT LOOKUP(o.usr + p.usr, 2000), o.text || p.text FROM orders o JOIN payments p
  ON o.id = p.id AND p.ts BETWEEN o.ts - INTERVAL '4' SECOND AND o.ts + INTERVAL '4' SECOND;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
