format: 1
name: find-the-fault
title: Your turn on call
aim: Diagnose a slow checkpoint from Flink's UI alone.
minutes: 13

numbers:
  fault: [hot-key, slow-code, slow-sync, big-state, slow-storage]
  vertex: [enrich, score, store]
  rate: [120, 150, 200]   # records/s
  severity: [2, 3, 4]
  hot: [0, 1, 2]
  # A healthy subtask is busy 40% of the time.
  cost: 0.4 * 3 * 1000 / rate
  skew: choose(fault != "hot-key", "1, 1, 1", hot == 0, "40, 1, 1", hot == 1, "1, 40, 1", "1, 1, 40")

scenario: |
  name: find-the-fault
  description: One thing is wrong today. Each other variant puts one thing back as it was.
  duration: 40s
  warmup: 12s
  config:
    execution.checkpointing.interval: 10s
  cluster:
    storage: {bandwidth: 50mb/s}
  vertices:
  - {name: trades, record-size: 4kb, rate: ${rate}, backlog: ${choose(fault == "hot-key", 20, 0)}s}
  - &healthy
    name: enrich
    parallelism: 3
    record-size: 4kb
    cost: ${cost}ms
    sync: 10ms
    state: 12mb
    inputs: [{from: trades, partition: hash}]
  - {<<: *healthy, name: score, inputs: [{from: enrich, partition: hash}]}
  - {<<: *healthy, name: store, inputs: [{from: score, partition: hash}]}
  variants:
    today: &today
      vertices.${vertex}.inputs.0.weights: [${skew}]
      vertices.${vertex}.cost: ${choose(fault == "slow-code", cost * (2 + severity / 2), cost)}ms
      vertices.${vertex}.sync: ${choose(fault == "slow-sync", 700 * severity, 10)}ms
      vertices.${vertex}.state: ${choose(fault == "big-state", 150 * severity, 12)}mb
      cluster.storage.bandwidth: ${choose(fault == "slow-storage", 4096 / severity, 51200)}kb/s
    old-keys: {<<: *today, vertices.${vertex}.inputs.0.weights: [1, 1, 1]}
    old-code: {<<: *today, vertices.${vertex}.cost: ${cost}ms}
    old-sync: {<<: *today, vertices.${vertex}.sync: 10ms}
    old-state: {<<: *today, vertices.${vertex}.state: 12mb}
    old-storage: {<<: *today, cluster.storage.bandwidth: 50mb/s}
    old-enrich:
      <<: *today
      vertices.enrich.inputs.0.weights: [1, 1, 1]
      vertices.enrich.cost: ${cost}ms
      vertices.enrich.sync: 10ms
      vertices.enrich.state: 12mb
    old-score:
      <<: *today
      vertices.score.inputs.0.weights: [1, 1, 1]
      vertices.score.cost: ${cost}ms
      vertices.score.sync: 10ms
      vertices.score.state: 12mb
    old-store:
      <<: *today
      vertices.store.inputs.0.weights: [1, 1, 1]
      vertices.store.cost: ${cost}ms
      vertices.store.sync: 10ms
      vertices.store.state: 12mb

flink-ui: today

panels:
  today: Today
  old-keys: Keys as before
  old-code: Code as before
  old-sync: Snapshot as before
  old-state: State as before
  old-storage: Storage as before
  old-enrich: Vertex enrich as before
  old-score: Vertex score as before
  old-store: Vertex store as before

story: |
  The pager goes. Last week this job's aligned checkpoints took a fraction of a second, and now they
  do not. One thing has changed, and nobody will own up to it.

      trades x1 => enrich x3 => score x3 => store x3
      (hash edges)

  You have what you would have at work, which is Flink's web UI. Two columns are new to you. In the
  sync phase a subtask stops to take its snapshot. In the async phase it uploads that, and works on.
  Mind that the shares of time are means: one busy subtask among three shows as 33%.

questions:
- id: fault
  ask: What has changed?
  choices:
    hot-key: most records now have the same key
    slow-code: a vertex takes longer over each record
    slow-sync: a vertex takes longer to take its snapshot
    big-state: a vertex has far more state
    slow-storage: the checkpoint storage has slowed down
  hint: >
    Find the column that holds the time. If it is async, divide size by time. If it is a wait for
    barriers, see whether all of the slow vertex's subtasks are loaded, or only one.
  # The fault is the one whose repair shortens the checkpoint most.
  measure: >
    smallest("hot-key", duration_p50_ms("old-keys"), "slow-code", duration_p50_ms("old-code"),
    "slow-sync", duration_p50_ms("old-sync"), "big-state", duration_p50_ms("old-state"),
    "slow-storage", duration_p50_ms("old-storage"))
  paper:
    The longest sync phase, in ms: sync = sync_p50_ms("today")
    The longest async phase, in ms: async = async_p50_ms("today")
    The largest vertex's share of the data size: >
      bulk = max(size_bytes("today", "enrich"), size_bytes("today", "score"), size_bytes("today", "store")) / size_p50_bytes("today")
    The busiest vertex's busy share, which is near 1 only if all its subtasks are busy: >
      load = max(busy("today", "enrich"), busy("today", "score"), busy("today", "store"))
    So the fault is: >
      found = choose(sync > 500, "slow-sync", async > 500 and bulk > 0.6, "big-state", async > 500, "slow-storage",
      load > 0.8, "slow-code", "hot-key")
  slips:
  - when: answer == "slow-sync"
    say: A slow snapshot would show under Sync Duration. Does it?
  - when: answer == "big-state" and found == "slow-storage"
    say: The uploads are slow, but is any vertex larger than the others? Divide a size by its async time.
  - when: answer == "slow-storage" and found == "big-state"
    say: Slow storage would slow every vertex's upload. Divide size by async time, for each.
  - when: answer == "big-state" or answer == "slow-storage"
    say: That would show under Async Duration. Does it?
  - when: found == "hot-key"
    say: Slow code would keep all three subtasks of a vertex busy. Compare the subtasks.
  - when: found == "slow-code"
    say: A hot key keeps one subtask busy, and leaves two idle. Look at the busy shares.
  - when: "true"
    say: That would make backpressure, and barriers that wait behind full queues. Is that where the time goes?
  because: Today a checkpoint takes ${duration_p50_ms("today") / 1000} s. Of the five repairs, only this one brings it back down.

- id: culprit
  ask: Where?
  choices: [enrich, score, store, storage]
  hint: A backpressured vertex is a victim. So is one that only gets its barriers late.
  measure: >
    smallest("enrich", duration_p50_ms("old-enrich"), "score", duration_p50_ms("old-score"),
    "store", duration_p50_ms("old-store"), "storage", duration_p50_ms("old-storage"))
  paper:
    The vertex with a long sync phase: >
      by_sync = largest("none", 500, "enrich", sync_ms("today", "enrich"), "score", sync_ms("today", "score"), "store", sync_ms("today", "store"))
    The one with over half of the data: >
      by_size = largest("none", size_p50_bytes("today") / 2,
      "enrich", size_bytes("today", "enrich"), "score", size_bytes("today", "score"), "store", size_bytes("today", "store"))
    The one just after the last that is backpressured: >
      by_load = choose(backpressured("today", "score") > 0.1, "store", backpressured("today", "enrich") > 0.1, "score",
      backpressured("today", "trades") > 0.1, "enrich", "none")
    For ${found}, that points to: >
      choose(found == "slow-storage", "storage", found == "slow-sync", by_sync, found == "big-state", by_size, by_load)
  slips:
  - when: answer == "storage"
    say: Slow storage would make every vertex's upload slow for its size.
  - when: found == "slow-storage"
    say: Is that vertex any worse off than the other two?
  - when: found == "hot-key" or found == "slow-code"
    say: Queues fill up before the slow vertex, and barriers are late after it. Follow the backpressure downstream until it stops.
  - when: "true"
    say: Find the rows where the time is spent, not those where it is only waited for.
  because: Putting that alone back as it was cures the checkpoint.

lesson: |
  Read the UI in this order. A long sync phase is the snapshot. In an aligned checkpoint, a long
  async phase is the upload: the storage's latency, and size over bandwidth. A long start delay or
  alignment is a queue: follow the backpressure to the first vertex that has none, and compare its
  subtasks.

  With an aligned timeout, as in lab 4, a sender's async phase also lasts until its barrier has left
  the queue. It can then be long with nothing to upload.

  To discuss: for which of the five faults would unaligned checkpoints help? Another seed has
  another fault.
