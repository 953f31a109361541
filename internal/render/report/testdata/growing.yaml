# Imported from Flink. The comment after a value says how well it is known:
#   measured  read from Flink, or worked out from its counters
#   fitted    chosen so that the simulation behaves as the job did
#   guessed   Flink does not tell; correct it if you know better
#   stated    your own correction
#   unknown   not in what was read; the value only holds its place
#   default   not from the job
#
# There is no list of the subtasks of events, sessions, so their skew and placement are unknown.
#
# There is no reply to /jobmanager/config, so the buffer, debloating and restart options are
# unknown. The scenario has Flink's defaults.
format: 1
name: sessions
description: "Flink job 0a1b2c3d4e5f60718293a4b5c6d7e8f9, sessions, as read at 2026-05-28T20:37:40Z"
flink-version: "1.20.2"         # measured
duration: 12min                 # default: enough for several checkpoints

cluster:
  taskmanagers: 1               # guessed: no subtask is placed; this many hold it if each has room for 1
  storage:
    latency: 20ms               # guessed: from uploads of 2.73 GiB in 56 s; files of one size do not tell latency from bandwidth
    bandwidth: 50mb/s           # guessed: from uploads of 2.73 GiB in 56 s; files of one size do not tell latency from bandwidth

# The other options are at Flink's defaults, unless the job's code sets them, which Flink hides.
config:
  execution.checkpointing.interval: 1min  # measured: the job's
  execution.checkpointing.timeout: 90s  # measured: the job's

vertices:
  - name: events
    label: "Source: events"
    parallelism: 1              # measured
    max-parallelism: 128        # measured
    rate: 20                    # measured: it keeps up, so it reads what arrives
    cost: 5ms                   # measured: busy time over records
    record-size: 100b           # measured: bytes over records written
    sync: 1ms                   # measured: the median sync phase

  - name: sessions
    parallelism: 1              # measured
    max-parallelism: 128        # measured
    cost: 5ms                   # measured: busy time over records
    state:
      total: 2.83gb             # measured: the last checkpoints, less in-flight data
      at-rate: 20               # measured: the records that it read meanwhile
      grows: 1.67mb/s           # measured: over the last 3 checkpoints; set a ttl or a limit if it has one
    sync: 1ms                   # measured: the median sync phase
    inputs:
      - from: events
        partition: hash         # measured

# What the real job did. Every verdict puts it first, so import again once the job is mended.
observed:
  state: running
  until: "2026-05-28T20:37:40Z"
  interval: 1min
  timeout: 90s
  completed: 10
  checkpoints:
    - {id: 1, at: "2026-05-28T20:27:40Z", took: 40s, size: 2000mb}
    - {id: 2, at: "2026-05-28T20:28:40Z", took: 42s, size: 2100mb}
    - {id: 3, at: "2026-05-28T20:29:40Z", took: 44s, size: 2200mb}
    - {id: 4, at: "2026-05-28T20:30:40Z", took: 46s, size: 2300mb}
    - {id: 5, at: "2026-05-28T20:31:40Z", took: 48s, size: 2400mb}
    - {id: 6, at: "2026-05-28T20:32:40Z", took: 50s, size: 2500mb}
    - {id: 7, at: "2026-05-28T20:33:40Z", took: 52s, size: 2600mb}
    - {id: 8, at: "2026-05-28T20:34:40Z", took: 54s, size: 2700mb}
    - {id: 9, at: "2026-05-28T20:35:40Z", took: 56s, size: 2800mb}
    - {id: 10, at: "2026-05-28T20:36:40Z", took: 58s, size: 2900mb}

# The job beside this scenario's simulation. Under `values`, each column is a candidate that fits as well,
# and the first is this scenario. Correct a value above, not here: it then holds in every candidate.
fit:
  figures:
    - {of: duration, observed: 49000ms, simulated: 47200ms, noise: 3370ms}
    - {of: size, observed: 2570000000b, simulated: 2470000000b, noise: 378000000b}
    - {of: records, vertex: "events", observed: 20, simulated: 20, noise: 1.62}
    - {of: records, vertex: "sessions", observed: 20, simulated: 20, noise: 1.62}
  unknowns:
    - about: "the storage's speed"
      ask: "the latency and the bandwidth of the checkpoint storage"
      values:
        cluster.storage.bandwidth: [50mb/s, 50mb/s, 50mb/s, 56.4mb/s, 80.7mb/s, 50mb/s, 50mb/s, 64.7mb/s]
        cluster.storage.latency: [20ms, 2ms, 2ms, 6.36s, 21.3s, 2ms, 20ms, 12.7s]
  checksums: "f6b89accc9fc31583d8353e34653fd1c31d5d6610637e9c3d34c2bfe45a783d335eaa1f99f824a8a75848e1c4b65a1f83146c4580c3bbd708583d6a23d21f903f979c4bc733671c39e4b0b8a7c3e3f12be37f418c3be42206d1b"
