description: An asynchronous SQL function in the source's chain, then a join with a slow, steady topic.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [1000, 1000], backlog-seconds: 3600, text: 350}
  users: {rates: [20, 20], users: 9000, text: 100}
sql: |
  CREATE TABLE matched (usr BIGINT, text STRING) WITH ('connector' = 'blackhole');
  INSERT INTO matched SELECT LOOKUP(o.usr + COALESCE(u.item, 0), 1600), o.text
  FROM (SELECT ASYNC_LOOKUP(usr, 4000) AS usr, text FROM orders) o LEFT JOIN users u ON o.usr = u.id + 100000;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  debloated: {taskmanager.network.memory.buffer-debloat.enabled: true, taskmanager.network.memory.buffer-debloat.target: 300ms}
