format: 1
name: restart-loop-b
title: The job that runs to stand still
aim: Escape a restart loop.
minutes: 12

numbers:
  edge: [hash, rescale, rescale, rescale]  # so that each way out is about as likely
  cost: [4, 5, 8, 10]          # ms
  record: [256, 512, 1024, 2048]  # bytes
  timeout: [500, 650, 700, 1500, 1600, 2000]  # ms
  load: [0.4, 0.6, 0.7]        # arrivals, as a share of what the job can do
  needs: [70, 100, 140, 190, 260]  # s to catch up
  rate: load * 1000 / cost
  backlog: needs * (1000 / cost - rate)
  line: 8.5 * 32768 / record * cost
where:
# The wait is over the timeout, and clearly on one side of twice the timeout.
- line > 1.3 * timeout and line < 1.7 * timeout or line > 2.5 * timeout and line < 6000
# Just one of unaligned, debloat and timeout works.
- choose(edge == "hash", 1, 0) + choose(timeout > 1000, 1, 0) + choose(line < 2 * timeout, 1, 0) == 1
- rate == round(rate) and backlog * cost > 15 * line

scenario: |
  name: restart-loop
  description: Checkpoints expire while a job catches up; six ways out, of which some work.
  # Pinned, since Flink 2.3 starts the first checkpoint after a restart later, which would change the answers.
  flink-version: "2.2"
  duration: 300s
  warmup: 0s
  config:
    execution.checkpointing.interval: 4s
    execution.checkpointing.min-pause: 3s
    execution.checkpointing.timeout: ${timeout}ms
    restart-strategy.type: fixed-delay
    restart-strategy.fixed-delay.attempts: 1000
    restart-strategy.fixed-delay.delay: 5s
  vertices:
  - {name: rides, record-size: ${record}b, rate: ${rate}, backlog: ${round(backlog)}}
  - {name: bill, cost: ${cost}ms, inputs: [{from: rides, partition: ${edge}}]}
  variants:
    loop: {}
    unaligned: {execution.checkpointing.unaligned.enabled: true}
    debloat: {taskmanager.network.memory.buffer-debloat.enabled: true}
    timeout: {execution.checkpointing.timeout: ${2 * timeout}ms}
    interval: {execution.checkpointing.interval: 8s}
    sources: {vertices.rides.parallelism: 2}
    tolerate: {execution.checkpointing.tolerable-failed-checkpoints: 1000}

panels:
  loop: No change
  unaligned: Unaligned
  debloat: Debloating
  timeout: Double timeout
  interval: Double interval
  sources: Two sources
  tolerate: Failures tolerated

story: |
  It is three in the morning. The billing job was down for a while, and is back with a backlog. It
  has always had time to spare, yet it keeps restarting, and the backlog grows.

      rides x1  ==[][][][][][][][][]==>  bill x1
                (a ${edge} edge)

  - ${round(backlog)} rides are waiting, and ${rate} more arrive each second. `bill` takes ${cost} ms for each.
  - While there is a backlog the queue is full: 8.5 buffers of 32768 bytes, at ${record} bytes a ride.
  - An aligned checkpoint starts every 4 s, and expires after ${timeout} ms.
  - When one expires, Flink restarts the job from its last completed checkpoint. None has completed
    since the job came back.

questions:
- id: piled-up
  ask: You go back to sleep. How many rides are waiting 300 s after the job came back?
  unit: records
  hint: Compare the barrier's wait with the timeout. Then ask what a restart does to the work so far.
  measure: lag_end_records("loop")
  paper:
    The barrier's wait, in ms: wait = 8.5 * 32768 / record * cost
    Does every checkpoint expire?: wait > timeout
    So no work is kept, and the rides pile up: backlog + 300 * rate
  slips:
  - gives: backlog
    say: The job does keep going back to where it began, but new rides arrive all the while.
  - gives: 300 * rate
    say: Those are the new rides. The old backlog is still there too.
  - when: answer >= 0 and answer < backlog + 300 * rate
    say: The job works between restarts, but with no completed checkpoint, each restart throws all that work away.
  because: The job restarts ${restarts("loop")} times. The backlog fills the queue, the queue kills the checkpoint, and the restart brings the backlog back.

- id: way-out
  ask: You may change one thing. Any that meets the goal is right.
  choices:
    unaligned: turn unaligned checkpoints on
    debloat: turn debloating on, with its default target of 1 s
    timeout: double the checkpoint timeout
    interval: double the checkpoint interval
    sources: double the parallelism of `rides`
    tolerate: tolerate any number of failed checkpoints
  goals:
  - goal: no checkpoint fails
    met: failed(answer) == 0
    missed: ${failed(answer)} fail, and the job restarts ${restarts(answer)} times.
  hint: The barrier must get through in time. Labs 5 and 6 say when each cure works.
  paper:
    May an unaligned barrier overtake on a ${edge} edge?: jumps = edge == "hash"
    Is a debloated queue through in time?: shrinks = 1000 < timeout
    Is twice the timeout enough?: wait < 2 * timeout
    One that works: choose(jumps, "unaligned", shrinks, "debloat", "timeout")
  slips:
  - when: answer == "unaligned"
    say: Look at the edge. A barrier may not overtake on a rescale edge.
  - when: answer == "debloat"
    say: Debloating aims for 1 s of data in the queue. Compare that with the timeout.
  - when: answer == "timeout"
    say: Twice the timeout is still less than the barrier's wait. Work that wait out before you pick a timeout.
  - when: answer == "interval"
    say: The interval says when a checkpoint starts. Each still meets the same full queue.
  - when: answer == "sources"
    say: The source was never the slow part. A second sender adds a second full queue, and doubles the wait.
  - when: answer == "tolerate"
    say: That does stop the restarts, and may get you through the night. But until the job has caught up it has no checkpoint, and one real failure undoes everything.
  because: One completed checkpoint is enough to turn work into progress.

- id: caught-up
  ask: Suppose that the job had come back with such a fix. How long would it take to catch up?
  unit: s
  hint: New rides keep coming while it works.
  measure: caught_up_ms("tolerate", "rides") / 1000
  paper:
    Rides a second that it gains: gain = 1000 / cost - rate
    Seconds to clear the backlog: backlog / gain
  slips:
  - gives: backlog * cost / 1000
    say: That clears the old backlog, but ${rate} new rides have come in each of those seconds.
  - gives: backlog / rate
    say: That is how long the backlog took to build up. It shrinks by what `bill` can do beyond the arrivals.
  because: No checkpoint option makes this faster. They only let the job keep what it has done.

lesson: |
  A job that catches up is backpressured by definition, so its checkpoints are slowest just when it
  most needs one. Size the timeout for a full queue, not for a quiet day, or make the barrier's wait
  independent of the queue.

  To discuss: this job passed every test before the outage. Which test would have caught the loop?
