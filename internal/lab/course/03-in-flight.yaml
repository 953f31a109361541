format: 1
name: in-flight
title: Jump the queue, and carry it
aim: Work out what an unaligned checkpoint persists, and where.
minutes: 12

numbers:
  senders: {from: 3, to: 8}
  buffer: [16, 32, 64]               # KiB
  cost: [2, 3, 4, 5]                 # ms
  storage: [500, 1000, 2000, 4000]   # KiB/s
  bulk: senders * 8.5 * buffer       # KiB, and records
where:
- bulk / storage >= 0.4 and bulk / storage <= 2
- bulk / storage < 0.6 * bulk * cost / 1000 and bulk * cost <= 8000

scenario: |
  name: in-flight
  description: Barriers overtake full queues, on one TaskManager and on many.
  duration: 80s
  config:
    execution.checkpointing.interval: 17s
    execution.checkpointing.unaligned.enabled: true
    taskmanager.memory.segment-size: ${buffer}kb
  cluster:
    storage: {total-bandwidth: ${storage}kb/s}
  vertices:
  - {name: sensors, parallelism: ${senders}, record-size: 1kb}
  - name: alarm
    cost: ${cost}ms
    inputs: [{from: sensors, partition: hash}]
  variants:
    aligned: {execution.checkpointing.unaligned.enabled: false}
    unaligned: {}
    spread: {cluster.taskmanagers: ${senders}}

panels:
  aligned: Aligned
  unaligned: Unaligned
  spread: Unaligned, on ${senders} TaskManagers

story: |
  A factory's alarm job is far behind its sensors, and you have turned unaligned checkpoints on. A
  barrier now jumps to the front of its queue. But the records that it passed are in nobody's state:
  the source has sent them, and `alarm` has not seen them. So they go into the checkpoint too.

      sensors x${senders}  ==[][][][][][][][][]==>  alarm x1

  - Each of the ${senders} senders has a full queue: 8.5 buffers, which in this job are ${buffer} KiB each.
  - A record is 1 KiB, and `alarm` takes ${cost} ms for it. The job has no other state.
  - The storage takes ${storage} KiB/s in all.
  - Inside one TaskManager, a receiver reads straight from the sender's queue. Across the network it
    has buffers of its own as well: 2 for each remote sender, and 8 more that they share.

questions:
- id: persisted
  ask: The whole job runs in one TaskManager. How much in-flight data does a checkpoint persist?
  unit: KiB
  hint: Everything that an aligned barrier would have waited for.
  measure: persisted_p50_bytes("unaligned") / 1024
  paper:
    KiB in one full queue: queue = 8.5 * buffer
    KiB in all of them: persisted = senders * queue
  slips:
  - gives: queue
    say: That is one sender's queue. Each of the ${senders} barriers overtakes its own.
  - gives: senders * buffer
    say: That is one buffer from each sender. A barrier overtakes the whole queue.
  - gives: persisted + (2 * senders + 8) * buffer
    say: Inside one TaskManager the receiver has no buffers of its own.
  - when: answer == 0
    say: The job has no state, but the overtaken records would be lost in a failure unless they were saved.
  because: >
    The UI charges ${persisted_bytes("unaligned", "sensors") / 1024} KiB of it to `sensors`, and only
    ${persisted_bytes("unaligned", "alarm") / 1024} KiB to `alarm`. The bytes show up just before the slow vertex, not on it.

- id: upload
  ask: How long does that checkpoint take?
  unit: s
  hint: Nothing waits for `alarm` any more. What is left to do?
  measure: duration_p50_ms("unaligned") / 1000
  paper:
    Seconds to write the queues to storage: persisted / storage
  slips:
  - gives: persisted * cost / 1000
    say: That is how long `alarm` needs to process the queues. An unaligned barrier does not wait for that.
  - gives: persisted / storage / senders
    say: The senders write side by side, but they share the storage's ${storage} KiB/s.
  - when: answer >= 0 and answer < 0.05
    say: The barriers do arrive in milliseconds, but the checkpoint is not complete until what they overtook is in storage.
  because: Aligned, it takes ${duration_p50_ms("aligned") / 1000} s. The queues now drain at the speed of the storage, not that of `alarm`.

- id: receiver
  ask: >
    Now each sender gets a TaskManager of its own, and `alarm` shares the first sender's. How much
    does the UI show as persisted by `alarm`?
  unit: KiB
  hint: A subtask persists the buffers that it holds. How many of the senders are remote?
  measure: persisted_bytes("spread", "alarm") / 1024
  paper:
    Remote senders: remote = senders - 1
    Buffers that `alarm` holds, all full: held = 2 * remote + 8
    KiB in them: held * buffer
  slips:
  - gives: 2 * remote * buffer
    say: You left out the 8 floating buffers, which the senders share.
  - gives: 8 * buffer
    say: You left out the 2 buffers that each remote sender has to itself.
  - gives: persisted + held * buffer
    say: That is the whole checkpoint. The senders' queues are still charged to the senders.
  - when: answer >= 0 and answer <= buffer
    say: That was so in one TaskManager. Across the network, records wait on the receiver's side as well.
  because: The senders' queues are as full as before, so the whole checkpoint grows to ${persisted_p50_bytes("spread") / 1024} KiB.

lesson: |
  An unaligned checkpoint trades time for bytes: it writes down the queue that an aligned one waits
  for. The backpressure is still there, and the job is no faster.

  To discuss: how much would it persist if `alarm` kept up with the sensors?
