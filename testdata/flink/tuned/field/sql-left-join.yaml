description: A left join of a lagging topic with a steady one, for a slow table.
taskmanagers: 2
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [800, 800], backlog-seconds: 3600, text: 300}
  users: {rates: [20, 20], text: 80}
sql: |
  CREATE TABLE joined (id BIGINT, a STRING, b STRING) WITH ('connector' = 'blackhole');
  INSERT INTO joined SELECT LOOKUP(o.id + COALESCE(u.item, 0), 800), o.text, u.text FROM orders o LEFT JOIN users u ON o.id = u.id;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  debloated: {taskmanager.network.memory.buffer-debloat.enabled: true, taskmanager.network.memory.buffer-debloat.target: 300ms}
