description: Tumbling windows over a backlog, written to files.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [300, 300], backlog-seconds: 86400, users: 20000, text: 300}
sql: |
  CREATE TABLE lake (usr BIGINT, n INT) WITH ('connector' = 'filesystem', 'path' = '$SCRATCH', 'format' = 'csv');
  INSERT INTO lake SELECT LOOKUP(usr, 1000), CHAR_LENGTH(LAST_VALUE(text))
  FROM orders GROUP BY usr, TUMBLE(ts, INTERVAL '3' SECOND);
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
