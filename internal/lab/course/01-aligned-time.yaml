format: 1
name: aligned-time
title: The barrier waits in line
aim: Find where an aligned checkpoint's time goes.
minutes: 12

numbers:
  senders: [2, 3, 4]
  record: [512, 1024, 2048]     # bytes
  cost: [1, 2, 3, 4, 5, 8]      # ms
  state: [20, 30, 40, 60, 80]   # MiB
  storage: [10, 20, 40]         # MiB/s
  line: senders * 8.5 * 32768 / record * cost / 1000
  saved: state / storage * 0.9
where:
- line >= 2 and line <= 9
- state / storage >= 0.3 * line and state / storage <= 4
# Neither offer may be a near thing.
- saved > 1.3 * line / 2 or saved < 0.8 * line / 2

scenario: |
  name: aligned-time
  description: Payments queue up before a slow fraud check.
  duration: 90s
  config:
    execution.checkpointing.interval: 17s
  cluster:
    storage: {bandwidth: ${storage}mb/s}
  vertices:
  - {name: payments, parallelism: ${senders}, record-size: ${record}b}
  - name: check
    cost: ${cost}ms
    state: ${state}mb
    inputs: [{from: payments, partition: hash}]
  variants:
    today: {}
    storage: {cluster.storage.bandwidth: ${storage * 10}mb/s}
    code: {vertices.check.cost: ${cost / 2}ms}

panels:
  today: Today
  storage: Faster storage
  code: Faster code

story: |
  You run a bank's fraud check, and its checkpoints are slow. Everyone blames the storage.

      payments x${senders}  ==[][][][][][][][][]==>  check x1

  To take a checkpoint, each source subtask puts a marker, the barrier, at the back of its output
  queue. The barrier may not pass a record. Once `check` has read the barrier from every queue, it
  uploads its state, and the checkpoint is complete.

  - The ${senders} subtasks of `payments` can write far faster than `check` reads. A record is ${record} bytes.
  - `check` takes ${cost} ms for a record. It uploads ${state} MiB of state, at ${storage} MiB/s.
  - Each sender has a queue of its own, made of buffers of 32 KiB (32768 bytes).
  - Flink stops a sender when it opens its tenth buffer. That is backpressure. Nine are then full,
    and the first is half read, on average. So a full queue holds 8.5 buffers: keep that number,
    for the other labs use it too.

questions:
- id: wait
  ask: How long after the trigger has `check` read its last barrier?
  unit: s
  hint: Count the records that stand in front of the barriers, in all the queues. One thread has to work through every one of them.
  measure: sync_start_ms("today", "check") / 1000
  paper:
    Records in one full queue: queue = 8.5 * 32768 / record
    Records in front of the barriers: ahead = senders * queue
    Seconds to work through them: wait = ahead * cost / 1000
  slips:
  - gives: wait / senders
    say: That is one queue. There are ${senders}, and `check` reads them in turn, so each moves ${senders} times more slowly.
  - gives: wait / 8.5
    say: That is one buffer from each sender. Under backpressure the queues are full, and a barrier joins at the back.
  - gives: wait + state / storage
    say: That includes the upload, which only starts once the last barrier is in.
  - when: answer >= 0 and answer < 0.05
    say: A barrier is tiny, but it may not pass the records in front of it.
  because: The barrier itself costs nothing. All this time goes to records that were sent before the checkpoint began.

- id: end-to-end
  ask: How long does the whole checkpoint take?
  unit: s
  hint: Can the upload start before the last barrier is in?
  measure: duration_p50_ms("today") / 1000
  paper:
    Seconds to upload the state: upload = state / storage
    The wait, and then the upload: wait + upload
  slips:
  - gives: upload
    say: That is only the upload. It cannot start until the barriers have come through the queues.
  - gives: wait
    say: That is only the wait. The state has still to be uploaded.
  because: The state must hold every record before the barriers, so the upload follows the wait, and the two add up.

- id: offer
  ask: You may have one of two offers. Which makes the checkpoint shorter?
  choices:
    storage: storage that is ten times as fast
    code: a `check` that takes half the time for a record
  hint: Each offer shrinks one of the two parts. Work out the seconds that each saves.
  measure: smallest("storage", duration_p50_ms("storage"), "code", duration_p50_ms("code"))
  paper:
    Seconds with the faster storage: with_storage = wait + upload / 10
    Seconds with the faster code: with_code = wait / 2 + upload
    The shorter: smallest("storage", with_storage, "code", with_code)
  slips:
  - when: answer == "storage"
    say: Ten times sounds like more than two, but it shrinks only the upload. The barrier waits as long as before.
  - when: answer == "code"
    say: Faster code halves the wait, but leaves the upload as it is. Which saves more seconds here?
  because: With the faster storage it takes ${duration_p50_ms("storage") / 1000} s, and with the faster code ${duration_p50_ms("code") / 1000} s.

lesson: |
  Under backpressure, an aligned checkpoint first waits for the data in flight: queued records times
  the cost of each. Neither the state nor the storage has a part in that.

  To discuss: what would more subtasks of `payments` do to the throughput, and to the checkpoint?
