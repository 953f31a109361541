# Imported from Flink. The comment after a value says how well it is known:
#   measured  read from Flink, or worked out from its counters
#   guessed   Flink does not tell; correct it if you know better
#   unknown   not in what was read; the value only holds its place
#   default   not from the job
#
# unsure: The simulation DISAGREES with the job in 1 of 9 figures, so do not trust its predictions yet. Correct the values that are marked as guessed.
#
# unsure: With unaligned checkpoints, a checkpoint may take 479 ms or 812 ms. With more subtasks, a checkpoint may take 210 s or 470 s. The reason is that the flush of Join at a checkpoint may take a fixed time, or a time for each record. Its time at another checkpoint interval would tell.
#   about: unaligned, aligned-checkpoint-timeout, parallelism
#   or: vertices.Join.batch={latency: 380ms, spread: 0.676, in-sync: true}
format: 1
name: q4
description: "Flink job a5d42f4c8e6054020ba07cb98a3d27e7, q4"
flink-version: "2.2.0"          # measured
duration: 470s                  # default: enough for several checkpoints

cluster:
  taskmanagers: 2               # measured: those that hold its subtasks
  cores: 1                      # measured: the machines' cores, over the TaskManagers on each
  buffer-cost: 13us             # default: Flink does not measure it
  network: {bandwidth: unlimited}  # default: Flink does not measure its network
  storage:
    latency: 92.9ms             # guessed: the rest of an upload of 251 KiB in 93.5 ms
    bandwidth: 400mb/s          # guessed: the uploads are too small to measure it

# The other options are at Flink's defaults, unless the job's code sets them, which Flink hides.
config:
  execution.checkpointing.interval: 10s  # measured: the job's
  execution.checkpointing.incremental: true  # measured: checkpoints upload less than the state

vertices:
  - name: datagen
    label: "Source: datagen[1] -> (Calc[2] -> WatermarkAssigner[3] -> Calc[4], Calc[6] -> WatermarkAssigner[7] -> Calc[8])"
    parallelism: 4              # measured
    rate: unlimited             # guessed: it never waits for records, so it has a backlog, and its arrival rate cannot be read
    cost: 89.8us                # guessed: an upper bound, as it is only 4% busy, much of it overhead
    batch:
      cost: 35.2us              # guessed: the time of a checkpoint's flush, over the records since the last
      spread: 1                 # measured: of those times
      in-sync: false            # measured: where the flush shows in the checkpoints
    record-size: 58b            # measured: bytes over records written
    state: 8.05kb               # measured: the last checkpoints, less in-flight data
    sync: 41.8ms                # measured: the median sync phase

  - name: Join
    label: "Join[10] -> Calc[11]"
    parallelism: 4              # measured
    cost: [4.98ms, 3.69ms, 3.64ms, 4.83ms]  # measured: busy time over records
    waiting: 0.93               # measured: its TaskManagers compute for 0.31 cores, while their subtasks are busy for 4.5
    batch:
      cost: 62.1us              # guessed: the time of a checkpoint's flush, over the records since the last
      spread: 0.676             # measured: of those times
      in-sync: true             # measured: where the flush shows in the checkpoints
    record-size: 46b            # measured: bytes over records written
    state:
      total: 672kb              # measured: the last checkpoints, less in-flight data
      changed: 41kb/s           # measured: bytes uploaded over the time between checkpoints
    inputs:
      - from: datagen
        partition: hash         # measured
        weights: [83.6, 113.3, 115.7, 87.5]  # guessed: the skew of all keyed inputs together, which the counters do not tell apart
        selectivity: 0.449      # measured: this edge's part of the records that datagen emits
      - from: datagen
        partition: hash         # measured
        weights: [83.6, 113.3, 115.7, 87.5]  # guessed: the skew of all keyed inputs together, which the counters do not tell apart
        selectivity: 0.449      # measured: this edge's part of the records that datagen emits

  - name: GroupAggregate
    label: "GroupAggregate[13] -> Calc[14]"
    parallelism: 4              # measured
    cost: 293us                 # guessed: an upper bound, as it is only 5% busy, much of it overhead
    waiting: 0.93               # measured: its TaskManagers compute for 0.31 cores, while their subtasks are busy for 4.5
    batch:
      cost: 65.2us              # guessed: the time of a checkpoint's flush, over the records since the last
      spread: 0.361             # measured: of those times
      in-sync: true             # measured: where the flush shows in the checkpoints
    record-size: 52b            # measured: bytes over records written
    state:
      total: 151kb              # measured: the last checkpoints, less in-flight data
      changed: 9.33kb/s         # measured: bytes uploaded over the time between checkpoints
    inputs:
      - from: Join
        partition: hash         # measured
        weights: [112.5, 128.5, 51.7, 107.3]  # measured: records for each subtask, where 100 is the mean
        selectivity: 0.598      # measured: this edge's part of the records that Join emits

  - name: GroupAggregate-2
    label: "GroupAggregate[16] -> nexmark_q4[17]: Writer"
    parallelism: 4              # measured
    cost: 623us                 # guessed: an upper bound, as it is only 4% busy, much of it overhead
    waiting: 0.93               # measured: its TaskManagers compute for 0.31 cores, while their subtasks are busy for 4.5
    batch:
      cost: 306us               # guessed: the time of a checkpoint's flush, over the records since the last
      spread: 0.483             # measured: of those times
      in-sync: true             # measured: where the flush shows in the checkpoints
    state: 106kb                # measured: the last checkpoints, less in-flight data
    inputs:
      - from: GroupAggregate
        partition: hash         # measured
        weights: [84, 235.2, 80.8, 0]  # measured: records for each subtask, where 100 is the mean
        selectivity: 0.277      # measured: this edge's part of the records that GroupAggregate emits
