description: A running sum, written by the file system connector with a partition committer.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [1000, 1000], backlog-seconds: 3600, text: 250}
sql: |
  CREATE TABLE lake (usr BIGINT, total DOUBLE, text STRING, part BIGINT) PARTITIONED BY (part) WITH ('connector' = 'filesystem',
    'path' = '$SCRATCH', 'format' = 'csv', 'sink.partition-commit.policy.kind' = 'success-file');
  INSERT INTO lake SELECT LOOKUP(usr, 1100), SUM(amount) OVER (PARTITION BY usr ORDER BY seen), SUBSTR(text, 1, 4), MOD(item, 2)
  FROM (SELECT *, PROCTIME() AS seen FROM orders);
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
