description: Hopping windows in two phases fire back to back while a backlog is read.
taskmanagers: 2
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [400, 400], backlog-seconds: 86400, items: 1500}
sql: |
  CREATE TABLE trends (item BIGINT, n BIGINT) WITH ('connector' = 'blackhole');
  INSERT INTO trends SELECT LOOKUP(item, 800), COUNT(*)
  FROM TABLE(HOP(TABLE orders, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '15' SECOND)) GROUP BY item, window_start, window_end;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  debloated: {taskmanager.network.memory.buffer-debloat.enabled: true, taskmanager.network.memory.buffer-debloat.target: 300ms}
