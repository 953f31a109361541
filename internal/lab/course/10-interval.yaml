format: 1
name: interval
title: How often to save
aim: Choose an interval by Young's formula, and know where it misleads.
minutes: 10

numbers:
  young: [30, 60, 120, 240]    # s; the best interval
  ratio: [30, 40]              # of that to the sync phase
  over: [2, 3]                 # today's interval, as a multiple of the best
  down: [5, 10, 15]            # s
  change: [unaligned, upstream, side-input]
  sync: young / ratio          # s
  between: young * ratio / 2   # s
  today: over * young          # s
  takes: 16 * sync             # s, so that Young's formula makes four times too much of it
  cost: 3 * sync               # s for a page; a barrier waits for five
  run: 60 * between           # s

scenario: |
  name: interval
  description: An index is rebuilt through about 60 random failures, at several intervals.
  flink-version: "2.3"
  # All students meet the same run of luck, so that chance marks none of them wrong.
  seed: 1
  duration: ${run}s
  warmup: 0s
  mean-time-between-failures: ${between}s
  config:
    execution.checkpointing.interval: ${today}s
    # Pages fill their buffers, and flushing for days of simulated time would slow the run.
    execution.buffer-timeout.enabled: false
    restart-strategy.type: fixed-delay
    restart-strategy.fixed-delay.attempts: 1000
    restart-strategy.fixed-delay.delay: ${down}s
  vertices:
  - {name: archive, record-size: 64kb}
  - {name: index, cost: ${1000 * cost}ms, sync: ${1000 * sync}ms, inputs: [{from: archive, partition: hash}]}
  variants:
    today: {}
    15s: {execution.checkpointing.interval: 15s}
    30s: {execution.checkpointing.interval: 30s}
    1min: {execution.checkpointing.interval: 1min}
    2min: {execution.checkpointing.interval: 2min}
    4min: {execution.checkpointing.interval: 4min}
    8min: {execution.checkpointing.interval: 8min}
    16min: {execution.checkpointing.interval: 16min}
    # The job of the last question, at three intervals.
    shorter:
      execution.checkpointing.interval: ${250 * young}ms
      execution.checkpointing.unaligned.enabled: &unaligned ${choose(change == "side-input", "false", "true")}
      vertices: &changed
      - {name: archive, record-size: 64kb, sync: ${choose(change == "upstream", 1000 * sync, 0)}ms}
      - {name: rules, record-size: 64kb, rate: ${choose(change == "side-input", "unlimited", "0")}}
      - {name: compile, record-size: 100b, cost: ${2000 * cost}ms, inputs: [{from: rules, partition: hash}]}
      - name: index
        cost: ${1000 * cost}ms
        sync: ${choose(change == "upstream", 0, 1000 * sync)}ms
        inputs: [{from: archive, partition: hash}, {from: compile, partition: hash, cost: 1us}]
    same:
      execution.checkpointing.interval: ${young}s
      execution.checkpointing.unaligned.enabled: *unaligned
      vertices: *changed
    longer:
      execution.checkpointing.interval: ${4 * young}s
      execution.checkpointing.unaligned.enabled: *unaligned
      vertices: *changed

panels:
  today: Today
  15s: Every 15 s
  30s: Every 30 s
  1min: Every minute
  2min: Every 2 min
  4min: Every 4 min
  8min: Every 8 min
  16min: Every 16 min
  shorter: Changed job, shorter interval
  same: Changed job, same interval
  longer: Changed job, longer interval

story: |
  Your job rebuilds a search index from an archive. That takes days, on cheap machines that fail.

      archive x1  ==[][][][][][][][][]==>  index x1

  - `index` is the slow vertex, so its queue is always full.
  - An aligned checkpoint starts every ${today} s. Flink's UI shows an End to End Duration of about ${takes} s.
    Of that, `index` stops for ${sync} s to take its snapshot. The rest is start delay.
  - A task fails at random, every ${between} s on average. The job is then down for ${down} s, and
    goes back to its last checkpoint.

  Checkpoint too often, and the job does little else. Too seldom, and each failure undoes a lot.
  Young's formula balances the two. If a checkpoint costs C seconds of work, and failures are M
  seconds apart, the best interval is the square root of 2 x C x M.

questions:
- id: wasted
  ask: From one failure to the next, how many seconds does `index` lose on average, in all?
  unit: s
  tolerance: 20%
  hint: It loses time to checkpoints, to being down, and to work that is undone. Is it idle during the start delay?
  measure: run * (1 - useful_throughput("today", "archive") * cost) / restarts("today")
  paper:
    Seconds stopped for snapshots: stopped = between / today * sync
    Seconds of work that a failure undoes, half an interval: undone = today / 2
    With the time that it is down: stopped + undone + down
  slips:
  - gives: between / today * takes + undone + down
    say: A checkpoint does not cost its whole duration. While the barrier waits in the queue, `index` works on.
  - gives: stopped + today + down
    say: Only the unluckiest failure undoes a whole interval. On average it comes halfway.
  - gives: stopped + down
    say: The job also does again all that it has done since the last checkpoint.
  because: Most of it is work done twice, so the interval is too long. The slowest recovery took ${round(recovery_ms("today") / 1000)} s.

- id: how-often
  ask: Which interval gets the most useful work done? Work that is done twice counts once.
  choices: [15s, 30s, 1min, 2min, 4min, 8min, 16min]
  hint: C is the time for which a checkpoint keeps the slow vertex from working.
  measure: >
    largest("15s", useful_throughput("15s"), "30s", useful_throughput("30s"), "1min", useful_throughput("1min"),
    "2min", useful_throughput("2min"), "4min", useful_throughput("4min"), "8min", useful_throughput("8min"),
    "16min", useful_throughput("16min"))
  paper:
    Young's interval, in s: best = sqrt(2 * sync * between)
    The choice: choose(best < 45, "30s", best < 90, "1min", best < 180, "2min", "4min")
  slips:
  - gives: choose(best < 45, "2min", best < 90, "4min", best < 180, "8min", "16min")
    say: That is Young's formula with the End to End Duration for C. Most of that is the barrier's wait, which stops no work.
  because: At that interval, snapshots and undone work cost the same. The time down is the same at any interval.

- id: misleads
  ask: >
    Then the job changes.
    ${choose(change == "side-input", "`index` gets a second input, with few records.", "Checkpoints become unaligned.")}
    ${choose(change == "side-input", "Its barrier comes so late that the duration doubles.",
    change == "upstream", "It is now `archive` that stops for the snapshot, not `index`.",
    "Their duration falls to a fraction of what it was.")}
    What is the best interval now?
  choices:
    shorter: a quarter of what it was, or less
    same: about what it was
    longer: about four times what it was
  hint: Forget the duration. For how long does each checkpoint now leave `index` without work?
  measure: largest("shorter", useful_throughput("shorter", "archive"), "same", useful_throughput("same", "archive"), "longer", useful_throughput("longer", "archive"))
  paper:
    Seconds for which a checkpoint now stops `index`: stops = choose(change == "upstream", 0, change == "side-input", sync + takes, sync)
    Young's interval, in s: anew = sqrt(2 * stops * between)
    Beside the old one: choose(anew < best / 2, "shorter", anew > 2 * best, "longer", "same")
  slips:
  - when: change == "unaligned"
    say: The duration has shrunk, but it never was the cost. `index` stops for as long as before.
  - when: change == "upstream"
    say: While `archive` stops, `index` has a full queue to work on. So the snapshot costs no work at all.
  - when: change == "side-input"
    say: From the first barrier to the last, the queue from `archive` is blocked, and `index` has next to nothing to do.
  because: The formula is right, but no one figure in Flink's UI is its C.

lesson: |
  Young's C is the time that a checkpoint takes from the slowest vertex. A barrier's wait in a queue
  is not part of it. An alignment that leaves that vertex idle is.

  To discuss: a job that keeps up with live records does the same useful work at any of these
  intervals. What does the interval change for it, and how would you choose one?
