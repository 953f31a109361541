format: 1
name: timeout-b
title: Wait a little, then jump
aim: Choose the aligned timeout.
minutes: 13

numbers:
  senders: [1, 2]
  buffer: [16, 32, 64, 128]        # KiB, and records
  good: [1, 2, 3, 4, 5, 6, 8, 10, 12, 16]  # ms
  bad: [4, 8, 15, 25, 30, 50, 60]          # ms
  latency: [400, 500, 600, 800]    # ms
  room: [600, 700, 800]            # ms between the least timeout that works and the greatest
  line: senders * 8.5 * buffer
  limit: ceil((line * good + room + latency) / 100) * 100
  trial: max(1, round(line * bad * 0.4 / 1000))  # s
where:
- line * good >= 400 and limit <= 4000 and trial * 1000 < line * bad / 2 and line * bad > 2 * limit and line * bad <= 9000

scenario: |
  name: timeout
  description: The same job on a good day and a bad one, with an aligned timeout.
  duration: 36s
  warmup: 5s
  config:
    execution.checkpointing.interval: 11s
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: ${trial}s
    taskmanager.memory.segment-size: ${buffer}kb
  cluster:
    storage: {latency: ${latency}ms}
  vertices:
  - {name: orders, parallelism: ${senders}, record-size: 1kb}
  - name: lookup
    cost: ${good}ms
    inputs: [{from: orders, partition: hash}]
  variants:
    good-day: {}
    bad-day: {vertices.lookup.cost: ${bad}ms}

panels:
  good-day: Good day
  bad-day: Bad day

story: |
  Your job looks each order up in a database, which has good days and bad days. Unaligned checkpoints
  would save the bad days, but you would rather not pay for their bytes on the good ones.

      orders x${senders}  ==[][][][][][][][][]==>  lookup x1

  Flink has a middle way, `execution.checkpointing.aligned-checkpoint-timeout`. A barrier starts out
  aligned. If it is still in the queue that long after the trigger, it jumps, and persists whatever
  is still in front of it. A timeout of 0 jumps at once.

  - There ${choose(senders == 1, "is 1 queue", "are 2 queues")} of 8.5 buffers, always full. A buffer holds ${buffer} records of 1 KiB.
  - A lookup takes ${good} ms on a good day, and ${bad} ms on a bad one.
  - Writing to storage takes ${latency} ms, whatever the size. The job has no other state.

questions:
- id: carried
  ask: A colleague has set the timeout to ${trial} s. How much does a checkpoint persist on a bad day?
  unit: KiB
  tolerance: 20%
  hint: The barrier moves up while it waits. Records that join behind it are not its concern.
  measure: persisted_p50_bytes("bad-day") / 1024
  paper:
    Records, and so KiB, in front of the barriers at the trigger: ahead = senders * 8.5 * buffer
    Records looked up before the timeout: gone = trial * 1000 / bad
    KiB that are left to overtake: ahead - gone
  slips:
  - gives: ahead
    say: The queue is still full, but its back part came after the barrier. Only what is in front is persisted.
  - gives: gone
    say: That is what `lookup` got through while the barrier waited. The rest is what it overtakes.
  - when: answer == 0
    say: That would be so if the barrier got through in time. How long does the queue take on a bad day?
  because: The longer a barrier waits, the less it has to carry.

- id: patience
  ask: Choose a better timeout. Any that meets both goals is right.
  unit: ms
  range: {from: 0, to: 4000, step: 250}
  set:
    execution.checkpointing.aligned-checkpoint-timeout: ${round(answer)}ms
  goals:
  - goal: on a good day, checkpoints persist nothing
    met: size_max_bytes("good-day") == 0
    missed: They persist up to ${size_max_bytes("good-day") / 1024} KiB. The barrier jumps before it has had time to get through a good day's queue.
  - goal: on a bad day, none takes over ${limit} ms
    met: duration_max_ms("bad-day") <= limit
    missed: One takes ${duration_max_ms("bad-day")} ms.
  hint: One goal gives a least timeout, and the other a greatest. What has still to happen after the jump?
  paper:
    The least, a good day's wait in ms: least = ahead * good
    The greatest, which leaves time to write: greatest = limit - latency
    Halfway, for room on both sides: round((least + greatest) / 2)
  slips:
  - when: answer > greatest - 20
    say: The timeout is when the barrier jumps, not when the checkpoint ends. What it overtook has still to be written.
  - when: answer == 0
    say: A timeout of 0 does not turn the jump off. It makes every checkpoint unaligned.
  because: On a good day the barrier is through before the timeout is over. On a bad day the checkpoint takes the timeout, and one write.

lesson: |
  Set the aligned timeout just above the wait that you accept as normal. Checkpoints are then free
  of in-flight data when all is well, and bounded when it is not.

  A sender cannot finish its part until it knows whether its barrier will jump. So the UI shows the
  barrier's wait as Async Duration of `orders`, even on a good day, when there is nothing to upload.

  To discuss: why does Flink count the timeout from the trigger, and not from the first barrier?
