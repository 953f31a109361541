description: A local and a global aggregate in mini-batches, over a few thousand items.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
  table.exec.mini-batch.enabled: true
  table.exec.mini-batch.allow-latency: 1s
  table.exec.mini-batch.size: 800
topics:
  orders: {rates: [2000, 2000], backlog-seconds: 3600, items: 6000}
sql: |
  CREATE TABLE totals (item BIGINT, n BIGINT, most DOUBLE) WITH ('connector' = 'blackhole');
  INSERT INTO totals SELECT LOOKUP(item, 700), COUNT(*), MAX(amount) FROM orders GROUP BY item;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  debloated: {taskmanager.network.memory.buffer-debloat.enabled: true, taskmanager.network.memory.buffer-debloat.target: 300ms}
