format: 1
name: two-inputs
title: The first barrier and the last
aim: Tell start delay from alignment.
minutes: 10

numbers:
  heavy: [ads, clicks]
  large: [1024, 2048, 4096]  # bytes
  ratio: [4, 8, 16]
  cost: [1, 2, 3, 4, 5]      # ms
  small: large / ratio
  ad: choose(heavy == "ads", large, small)
  click: choose(heavy == "ads", small, large)
where:
- 8.5 * 32768 / small * cost <= 7000
- 8.5 * 32768 / large * cost >= 200

scenario: |
  name: two-inputs
  description: A join reads two full queues, one of large records and one of small ones.
  duration: 90s
  config:
    execution.checkpointing.interval: 11s
  vertices:
  - {name: ads, record-size: ${ad}b}
  - {name: clicks, record-size: ${click}b}
  - name: join
    cost: ${cost}ms
    inputs:
    - {from: ads, partition: hash}
    - {from: clicks, partition: hash}
  variants:
    aligned: {}
    only-ads: {vertices.clicks.rate: 0}
    only-clicks: {vertices.ads.rate: 0}

panels:
  aligned: Both inputs
  only-ads: Ads alone
  only-clicks: Clicks alone

story: |
  A join matches ads with the clicks on them. It is behind, so both of its queues are full.

      ads    x1  ==[][][][][][][][][]==\
                                        >  join x1
      clicks x1  ==[][][][][][][][][]==/

  Flink's UI splits the wait for barriers in two. The start delay runs from the trigger to the first
  barrier. Alignment runs from the first barrier to the last. During it, the input whose barrier has
  come is blocked, so that the snapshot holds nothing from after the barrier.

  - An ad is ${ad} bytes, and a click ${click} bytes. Each queue holds 8.5 buffers of 32768 bytes.
  - `join` takes ${cost} ms for a record of either kind.
  - While both inputs are open it takes turns: one ad, one click, one ad, one click.

questions:
- id: winner
  ask: Both barriers set out together, behind the same number of bytes. Whose arrives first?
  choices: [ads, clicks]
  hint: The join takes turns by the record, not by the byte.
  # With one input idle, the wait is that of the other's queue alone.
  measure: smallest("ads", duration_p50_ms("only-ads"), "clicks", duration_p50_ms("only-clicks"))
  paper:
    Ads in front of their barrier: ads = 8.5 * 32768 / ad
    Clicks in front of theirs: clicks = 8.5 * 32768 / click
    The one behind fewer records: smallest("ads", ads, "clicks", clicks)
  slips:
  - when: "true"
    say: Small records look quick, but more of them fit in a queue, and each costs the same ${cost} ms.
  because: Queues are limited in bytes, and drained in records. Small records make a long queue.

- id: start-delay
  ask: What start delay does the UI show for `join`?
  unit: s
  hint: By the time the shorter queue is through, how many records has the join read from the other?
  measure: start_delay_ms("aligned", "join") / 1000
  paper:
    Records in the shorter queue: fewer = min(ads, clicks)
    Seconds for those, and as many of the others: delay = 2 * fewer * cost / 1000
  slips:
  - gives: delay / 2
    say: That is the shorter queue alone. The join reads a record of the other input between every two of them.
  - gives: (ads + clicks) * cost / 1000
    say: That is the wait for the last barrier. The start delay ends at the first.
  because: Until the first barrier comes, the subtask does not even know that a checkpoint has begun.

- id: alignment
  ask: And what alignment duration?
  unit: s
  hint: Part of the longer queue has been read already. What is left has the join to itself.
  measure: alignment_ms("aligned", "join") / 1000
  paper:
    Records left in the longer queue: left = max(ads, clicks) - fewer
    Seconds for them, with no turns to take: left * cost / 1000
  slips:
  - gives: 2 * left * cost / 1000
    say: The join no longer takes turns. The first barrier has blocked its input.
  - gives: (ads + clicks) * cost / 1000
    say: That is the whole wait. Alignment starts at the first barrier, not at the trigger.
  - gives: max(ads, clicks) * cost / 1000
    say: That is all of the longer queue. Some of it was read during the start delay.
  - when: answer >= 0 and answer < 0.05
    say: The queues hold the same bytes, but not the same number of records.
  because: Alignment measures how much the inputs differ, and not how long they are.

lesson: |
  The start delay is the quickest way to a subtask, and alignment is how much slower the slowest is.
  Their sum is the wait. So an alignment of 0 does not mean that all is well: with equal records it
  would be near 0 here, and the whole wait would show as start delay.

  To discuss: what would the two figures be if `${heavy}` were nearly idle?
