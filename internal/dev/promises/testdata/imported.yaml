# Imported from Flink. The comment after a value says how well it is known:
#   measured  read from Flink, or worked out from its counters
#   guessed   Flink does not tell; correct it if you know better
#   default   not from the job
format: 1
name: Flink-Streaming-Job
description: "Flink job c2697310a29c478a37e345f59280cacc, Flink Streaming Job"
flink-version: "2.2"            # measured
duration: 1min                  # default: enough for several checkpoints

cluster:
  taskmanagers: 1               # measured: those that hold its subtasks
  storage:
    latency: 2ms                # guessed: a local disk's; no upload measures it
    bandwidth: 400mb/s          # guessed: a local disk's

# The other options are at Flink's defaults, unless the job's code sets them, which Flink hides.
config:
  execution.checkpointing.interval: 5s  # measured: the job's

vertices:
  - name: orders
    label: "Source: orders"
    parallelism: 2              # measured
    rate: unlimited             # guessed: it never waits for records, so it has a backlog, and its arrival rate cannot be read
    cost: 2.39us                # guessed: an upper bound, as it is only 0.3% busy, much of it overhead
    record-size: 208b           # measured: bytes over records written
    state: 468b                 # measured: the last checkpoints, less in-flight data

  - name: payments
    label: "Source: payments"
    parallelism: 2              # measured
    rate: unlimited             # guessed: it never waits for records, so it has a backlog, and its arrival rate cannot be read
    cost: 4.01us                # guessed: an upper bound, as it is only 0.4% busy, much of it overhead
    record-size: 608b           # measured: bytes over records written
    state: 468b                 # measured: the last checkpoints, less in-flight data

  - name: join
    parallelism: 2              # measured
    cost: 503us                 # measured: busy time over records
    inputs:
      - from: orders
        partition: hash         # measured
      - from: payments
        partition: hash         # measured
