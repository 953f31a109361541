# A lab in format 1, with every field. It must open in every later release: never edit it.
format: 1
name: frozen
title: Every field
aim: Stay readable.
minutes: 5
numbers:
  cost: [2, 4, 8]
  senders: {from: 1, to: 3}
  share: {from: 0.1, to: 0.9, step: 0.1}
  edge: [hash, rebalance]
  line: senders * 8.5 * 32 * cost
  jumps: edge != "rescale"
where:
- line < 5000
scenario: |
  duration: 40s
  config:
    execution.checkpointing.interval: 8s
  vertices:
  - {name: events, parallelism: ${senders}, record-size: 1kb}
  - {name: slow, cost: ${cost}ms, inputs: [{from: events, partition: ${edge}}]}
  variants:
    aligned: {}
    unaligned: {execution.checkpointing.unaligned.enabled: ${jumps}}
flink-ui: unaligned
story: |
  There are ${senders} senders, a cost of ${cost} ms, a share of ${share} and a ${edge} edge. $${Not} a formula.

      a drawing

  - an item
questions:
- id: wait
  ask: How long is the wait?
  unit: ms
  tolerance: 12% or 0.05 s
  hint: Count the records.
  measure: sync_start_ms("aligned", "slow", 0)
  paper:
    Records: records = senders * 8.5 * 32
    Milliseconds: abs(records * cost)
  slips:
  - gives: records
    say: Those are records.
  - when: answer < 0
    say: ${answer} is negative.
  because: ${records} records are ahead.
- id: quicker
  ask: Which is quicker?
  choices: [aligned, unaligned]
  measure: smallest("aligned", duration_p50_ms("aligned"), "unaligned", duration_p50_ms("unaligned"))
  paper:
    The one that jumps: choose(jumps and not (line < 0), "unaligned", "aligned")
- id: mode
  ask: Choose one.
  choices:
    aligned: wait in line
    unaligned: jump it
  goals:
  - goal: it takes under 100 ms
    met: duration_max_ms(answer) < 100
- id: limit
  ask: Set the timeout.
  unit: s
  range: {from: 1, to: 10, step: 1}
  set:
    execution.checkpointing.timeout: ${round(answer * 1000)}ms
  goals:
  - goal: none fails
    met: failed("aligned") == 0 and busy("aligned", "slow") > 0.9
    missed: ${failed("aligned")} fail.
  - goal: it is at most 7 s
    met: answer <= 7
  paper:
    Seconds: min(7, max(1, ceil(line / 1000) + floor(1.5)))
lesson: Files outlive programs.
