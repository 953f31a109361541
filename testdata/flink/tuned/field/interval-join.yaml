description: An interval join of two lagging topics, into a slow table.
taskmanagers: 2
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [500, 500], backlog-seconds: 3600, text: 400}
  payments: {rates: [500, 500], backlog-seconds: 3600, users: 7000, text: 150}
sql: |
  CREATE TABLE paid (usr BIGINT, text STRING) WITH ('connector' = 'blackhole');
  INSERT INTO paid SELECT LOOKUP(o.usr + p.usr, 1500), o.text || p.text FROM orders o JOIN payments p
  ON o.id = p.id AND p.ts BETWEEN o.ts - INTERVAL '10' SECOND AND o.ts + INTERVAL '10' SECOND;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  debloated: {taskmanager.network.memory.buffer-debloat.enabled: true, taskmanager.network.memory.buffer-debloat.target: 300ms}
