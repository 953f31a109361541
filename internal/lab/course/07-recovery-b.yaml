format: 1
name: recovery-b
title: The morning after
aim: Count what a recovery redoes, and what at-least-once counts twice.
minutes: 13

numbers:
  record: [128, 256, 512, 1024]  # bytes
  cost: [1, 2, 2.5, 4, 5, 10]  # ms
  share: [0.3, 0.35, 0.4]    # of the tally's time, for live votes
  later: {from: 10, to: 18}  # s
  live: share * 1000 / cost  # records/s
  line: 8.5 * 32768 / record * cost / 1000
where:
- line >= 1 and line <= 5.5
# After the restart, the backlog of live votes outlasts the persisted queue.
- later * share >= line

scenario: |
  name: recovery
  description: A vote count fails once, under each of three kinds of checkpoint.
  duration: ${20 + later + 15}s
  warmup: 5s
  config:
    # With a pause as long as the interval, the first checkpoint comes at 20 s.
    execution.checkpointing.interval: 20s
    execution.checkpointing.min-pause: 20s
  failures: [{at: ${20 + later}s}]
  vertices:
  - {name: postal, record-size: ${record}b}
  - {name: live, record-size: 32b, rate: ${live}}
  - name: tally
    cost: ${cost}ms
    inputs:
    - {from: postal, partition: hash}
    - {from: live, partition: hash}
  variants:
    aligned: {}
    unaligned: {execution.checkpointing.unaligned.enabled: true}
    at-least-once: {execution.checkpointing.mode: AT_LEAST_ONCE}

panels:
  aligned: Aligned
  unaligned: Unaligned
  at-least-once: At-least-once mode

story: |
  It is election night, and your job counts the votes. ${later} s after a checkpoint was triggered, a
  machine dies. That checkpoint had completed, so Flink restores it, and winds each source back to
  where it sent its barrier.

      postal x1  ==[][][][][][][][][]==\
                                        >  tally x1
      live   x1  ==================[]==/

  - `tally` is always busy, and takes ${cost} ms for a vote of either kind. When both
    inputs have votes waiting, it takes turns.
  - `live` brings ${live} votes a second. `tally` keeps up with those, so their queue is nearly empty.
  - `postal` has a mountain of votes, which get the rest of the time. Their queue is full: 8.5 buffers
    of 32768 bytes, at ${record} bytes a vote.
  - In at-least-once mode a barrier blocks nothing. The snapshot is still taken at the last one.

questions:
- id: resent
  ask: With aligned checkpoints, how many votes do the two sources send a second time?
  unit: records
  hint: Under backpressure, the sources together send just as fast as `tally` reads.
  measure: redone_records("aligned")
  paper:
    Votes a second that `tally` reads: pace = 1000 / cost
    Votes sent since the barriers: later * pace
  slips:
  - gives: later * live
    say: Those are the live votes. `postal` is wound back as well.
  - gives: later * (pace - live)
    say: Those are the postal votes. `live` is wound back as well.
  - when: answer == 0
    say: Exactly-once does not mean that a vote is processed once. It means that it ends up in the state once.
  because: None of them is counted twice, since the count was wound back with the sources.

- id: counted-twice
  ask: In at-least-once mode, how many votes end up counted twice?
  unit: records
  tolerance: 20%
  hint: The barrier of `live` arrives at once. What does `tally` do with live votes until the other comes?
  measure: duplicate_records("at-least-once")
  paper:
    Postal votes in front of their barrier: queue = 8.5 * 32768 / record
    Seconds to get through them, beside the live ones: gap = queue / (pace - live)
    Live votes counted meanwhile: live * gap
  slips:
  - gives: live * queue / pace
    say: Nearly. The live votes are not blocked, so they take some of the time, and the postal queue moves more slowly than that.
  - gives: later * pace
    say: Those are all sent again, but most of them were not in the snapshot, and so count once.
  - gives: queue
    say: The postal votes in the queue came before their barrier. They are in the snapshot, and are not sent again.
  - gives: later * live
    say: Only the live votes that were counted before the snapshot are in it.
  - when: answer == 0
    say: That is what blocking would have bought. Here, votes from behind one barrier get into the snapshot.
  because: They came after their barrier, so they are sent again; but before the snapshot, so they are in the count already.

- id: work-off
  ask: >
    With unaligned checkpoints, the postal queue was persisted, and is restored. How long does the
    restarted job take to get through it?
  unit: s
  tolerance: 20%
  hint: The checkpoint skipped a wait, but that work has not gone away. And `live` has been wound back ${later} s.
  measure: drain_ms("unaligned") / 1000
  paper:
    Seconds to count the persisted votes alone: alone = queue / pace
    Seconds when they take turns with the live votes that are sent again: 2 * alone
  slips:
  - gives: alone
    say: That would be so if they had `tally` to themselves. But `live` was wound back, and now has a backlog too.
  - gives: gap
    say: That was the pace while `live` had no queue. Now it has a backlog, and gets every other turn.
  - gives: later
    say: That is how far the sources are wound back. The question is only about the persisted queue.
  - when: answer >= 0 and answer < 0.2
    say: Reading the bytes back is quick, but `tally` has still to count each vote in them.
  because: The wait that the checkpoint skipped is paid here, but only once, and only if the job fails.

lesson: |
  Every mode redoes the work since the last checkpoint. Alignment is what keeps that from counting
  twice. At-least-once drops the blocking and pays in duplicates; unaligned drops the wait and pays
  at recovery.

  To discuss: did at-least-once make the checkpoint any shorter here? Run it and see.
