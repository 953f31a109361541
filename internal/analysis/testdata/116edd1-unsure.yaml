# Imported from Flink. The comment after a value says how well it is known:
#   measured  read from Flink, or worked out from its counters
#   guessed   Flink does not tell; correct it if you know better
#   unknown   not in what was read; the value only holds its place
#   default   not from the job
#
# unsure: With unaligned checkpoints, a checkpoint may take 3.35 s or 1.23 s. The reason is that the uploads are all about 200 KiB in 507 ms, which does not tell the storage's latency from its bandwidth. Set either one, if you know it.
#   about: unaligned, aligned-checkpoint-timeout
#   or: cluster.storage={latency: 406ms, bandwidth: 1.93mb/s}
format: 1
name: Flink-Streaming-Job
description: "Flink job 8de6a567af7a09087f0829b2ea121802, Flink Streaming Job"
flink-version: "2.2.0"          # measured
duration: 1min                  # default: enough for several checkpoints

cluster:
  taskmanagers: 1               # measured: those that hold its subtasks
  storage:
    latency: 101ms              # guessed: a part of an upload of 200 KiB in 507 ms; files of one size do not tell which
    bandwidth: 494kb/s          # guessed: the rest of that upload

# The other options are at Flink's defaults, unless the job's code sets them, which Flink hides.
config:
  execution.checkpointing.interval: 5s  # measured: the job's

vertices:
  - name: events
    label: "Source: events"
    parallelism: 4              # measured
    rate: unlimited             # guessed: it never waits for records, so it has a backlog, and its arrival rate cannot be read
    cost: 4.32us                # guessed: an upper bound, as it is only 0.6% busy, much of it overhead
    record-size: 408b           # measured: bytes over records read by count
    state: 936b                 # measured: the last checkpoints, less in-flight data

  - name: count
    parallelism: 4              # measured
    cost: 1ms                   # measured: busy time over records
    state: 801kb                # measured: the last checkpoints, less in-flight data
    inputs:
      - from: events
        partition: hash         # measured
