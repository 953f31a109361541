format: 1
name: no-help
title: Three teams at your desk
aim: Know when unaligned checkpoints do not help.
minutes: 13

numbers:
  record: [512, 1024, 2048]            # bytes
  cost: [4, 5, 8, 10]                  # ms
  timers: [500, 800, 1000, 1500]
  timer: [2, 3, 4]                     # ms
  storage: [50, 100, 200, 400, 800]    # KiB/s
  drain: record / 1024 * 1000 / cost   # KiB/s
where:
- timers * timer >= 2000
- storage >= 1.5 * drain or storage <= drain / 1.5

scenario: |
  name: no-help
  description: Unaligned checkpoints meet a rescale edge, a window's timers and slow storage.
  duration: 80s
  warmup: 10s
  config:
    execution.checkpointing.interval: 17s
    execution.checkpointing.unaligned.enabled: true
  vertices:
  - {name: events, record-size: ${record}b}
  - {name: parse, record-size: ${record}b, inputs: [{from: events, partition: hash}]}
  - {name: write, cost: ${cost}ms, inputs: [{from: parse, partition: hash}]}
  variants:
    edge:
      vertices.write.inputs.parse.partition: rescale
    window:
      duration: 25s
      warmup: 0s
      execution.checkpointing.interval: 100ms
      execution.checkpointing.min-pause: 100ms
      vertices.events.rate: 10
      vertices.write.window: {every: 10s, records: ${timers}, cost: ${timer}ms}
    storage-unaligned:
      cluster.storage.total-bandwidth: ${storage}kb/s
    storage-aligned:
      cluster.storage.total-bandwidth: ${storage}kb/s
      execution.checkpointing.unaligned.enabled: false

panels:
  edge: First team
  window: Second team
  storage-unaligned: Third team, unaligned
  storage-aligned: Third team, aligned

story: |
  Three teams read that unaligned checkpoints take milliseconds, and turned them on. All three are
  now at your desk. Their jobs have the same shape, with one subtask to a vertex, and no state.

      events  ==[][][][][]==>  parse  ==[][][][][]==>  write

  - A record is ${record} bytes. `parse` is quick, and `write` takes ${cost} ms for a record.
  - A full queue holds 8.5 buffers of 32 KiB (32768 bytes).
  - A barrier can overtake on a hash or rebalance edge. On a forward, rescale or broadcast edge,
    Flink keeps it in line, whatever the options say.
  - A subtask has one thread, which sees to a barrier only between two pieces of work.

questions:
- id: edge
  ask: >
    The first team's queues are both full. Their first edge is hash, and their second is rescale.
    How long does a checkpoint take?
  unit: s
  hint: Follow the barrier edge by edge. Where may it jump?
  measure: duration_p50_ms("edge") / 1000
  paper:
    Records in the one queue that it cannot jump: queue = 8.5 * 32768 / record
    Seconds to work through them: one = queue * cost / 1000
  slips:
  - gives: 2 * one
    say: That is an aligned checkpoint. The barrier does still overtake on the hash edge.
  - when: answer >= 0 and answer < 0.1
    say: The option is on, but it does not apply to a rescale edge.
  because: Flink could not share such an edge's records out again after a change of parallelism, so it never persists them. Use rebalance.

- id: burst
  ask: >
    The second team gets only 10 records a second, and checkpoints ten times a second. Their `write`
    holds a window: every 10 s it fires ${timers} timers in one go, at ${timer} ms each. How long does
    their slowest checkpoint take?
  unit: s
  hint: The barrier is at the front of its queue at once. Who is there to take it?
  measure: duration_max_ms("window") / 1000
  paper:
    Seconds for which the thread is taken: burst = timers * timer / 1000
  slips:
  - gives: burst / 2
    say: That is the mean wait of a barrier that meets a burst. The slowest comes just as the burst begins.
  - when: answer >= 0 and answer < 0.2
    say: A barrier overtakes buffers, but it cannot interrupt the thread, and all the timers are one piece of work.
  because: Their median checkpoint takes ${duration_p50_ms("window")} ms, which hides it. A huge flatMap or a long garbage collection does the same.

- id: faster
  ask: >
    The third team has two hash edges, both full, and storage that takes only ${storage} KiB/s. Which
    kind of checkpoint is faster for them?
  choices: [aligned, unaligned]
  hint: The same bytes must either go through `write` or go to storage. Which takes them faster?
  measure: smallest("aligned", duration_p50_ms("storage-aligned"), "unaligned", duration_p50_ms("storage-unaligned"))
  paper:
    Seconds for `write` to process both queues: processed = 2 * one
    Seconds for the storage to take them: stored = 2 * 8.5 * 32 / storage
    The shorter: smallest("aligned", processed, "unaligned", stored)
  slips:
  - when: answer == "unaligned"
    say: The barrier arrives at once, but what it overtook must be written. Compare the storage's KiB/s with those of `write`.
  - when: answer == "aligned"
    say: The storage is slow, but is it slower than `write`? Put both in KiB/s.
  because: Aligned takes ${duration_p50_ms("storage-aligned") / 1000} s, and unaligned ${duration_p50_ms("storage-unaligned") / 1000} s.

lesson: |
  Unaligned checkpoints cure one thing: a barrier behind buffers. They need an edge that allows
  overtaking, a thread that is free to notice, and storage that is faster than the slow vertex.

  To discuss: which column of Flink's UI would give each of the three away?
