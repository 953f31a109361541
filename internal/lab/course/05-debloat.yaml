format: 1
name: debloat
title: A shorter line
aim: Predict what buffer debloating gains, and where it stops.
minutes: 12

numbers:
  hops: [2, 3, 4]
  record: [256, 512]                   # bytes
  cost: [4, 5, 6, 8, 10]               # ms
  target: [600, 800, 1000, 1200, 1500] # ms
where:
- 8.5 * 32768 / record * cost > 2.5 * target and hops * 8.5 * 32768 / record * cost <= 18000

scenario: |
  name: debloat
  description: A chain of full queues, with and without debloating.
  duration: 100s
  warmup: 30s
  config:
    execution.checkpointing.interval: 23s
  vertices:
  - {name: logs, record-size: ${record}b}
  - {name: step-1, record-size: ${record}b, inputs: [{from: logs, partition: hash}]}
  ${choose(hops >= 3, "", "# ")}- {name: step-2, record-size: ${record}b, inputs: [{from: step-1, partition: hash}]}
  ${choose(hops >= 4, "", "# ")}- {name: step-3, record-size: ${record}b, inputs: [{from: step-2, partition: hash}]}
  - {name: index, cost: ${cost}ms, inputs: [{from: step-${hops - 1}, partition: hash}]}
  variants:
    bloated: {}
    debloated:
      taskmanager.network.memory.buffer-debloat.enabled: true
      taskmanager.network.memory.buffer-debloat.target: ${target}ms
      taskmanager.network.memory.buffer-debloat.threshold-percentages: 5
    floor:
      taskmanager.network.memory.buffer-debloat.enabled: true
      taskmanager.network.memory.buffer-debloat.target: 1ms

panels:
  bloated: No debloating
  debloated: Target of ${target} ms
  floor: Target of 1 ms

story: |
  A log pipeline ends in a slow search index. The steps before it are quick, but backpressure has
  filled all ${hops} queues on the way.

      logs =[]=> step-1 ${choose(hops >= 3, "=[]=> step-2 ", "")}${choose(hops >= 4, "=[]=> step-3 ", "")}=[]=> index

  There is another cure than jumping the queue: keep it short. With buffer debloating, each subtask
  measures how fast it reads, and asks its sender for smaller buffers. It aims for its queue to
  hold a target time's worth of data. The number of buffers, 10 at most, stays the same.

  - Every vertex has one subtask, and each step passes every record on. A record is ${record} bytes.
  - `index` takes ${cost} ms for a record. The job has no state.
  - A full queue holds 8.5 buffers. Without debloating they are 32768 bytes each.
  - However small a buffer is asked to be, it takes one whole record.

questions:
- id: bloated
  ask: How long does an aligned checkpoint take without debloating?
  unit: s
  hint: The steps are quick, but can they pass records on any faster than `index` takes them?
  measure: duration_p50_ms("bloated") / 1000
  paper:
    Seconds in one queue, at the pace of `index`: one = 8.5 * 32768 / record * cost / 1000
    Seconds in all of them: hops * one
  slips:
  - gives: one
    say: That is the last queue. The ones before it are full too, and move only as fast as `index` makes room.
  - gives: (hops + 1) * one
    say: You counted the vertices. The barrier waits in the queues between them.
  because: One slow vertex sets the pace of every queue before it, and the barrier stands in each in turn.

- id: debloated
  ask: You turn debloating on, with a target of ${target} ms. How long does a checkpoint take once it has settled?
  unit: s
  tolerance: 20%
  hint: The target is for one subtask's input, not for the job. You need neither the cost nor the record size.
  measure: duration_p50_ms("debloated") / 1000
  paper:
    Seconds in one queue, which is the target: short = target / 1000
    Seconds in all of them: hops * short
  slips:
  - gives: target / 1000
    say: The target is not the checkpoint's duration. Each of the ${hops} queues aims for it separately.
  - gives: hops * one
    say: The number of buffers is the same, but each now holds far fewer records.
  because: The job still does ${throughput("debloated", "index")} records/s, against ${throughput("bloated", "index")} before. A long queue never made `index` faster.

- id: floor
  ask: Greedy, you set the target to 1 ms. How long does a checkpoint take now?
  unit: ms
  tolerance: 25%
  hint: How few records can a queue of 10 buffers hold?
  measure: duration_p50_ms("floor")
  paper:
    Records ahead, one to each of a queue's 10 buffers: few = hops * 10
    Milliseconds to work through them: few * cost
  slips:
  - gives: hops
    say: A buffer cannot hold less than a record, and one record alone takes ${cost} ms.
  - gives: 10 * cost
    say: That is one queue. The barrier passes through ${hops}.
  - gives: hops * cost
    say: That is one record to a queue. Debloating shrinks the buffers, but there are still 10.
  - when: answer >= 0 and answer < cost
    say: A buffer cannot hold less than a record, and one record alone takes ${cost} ms.
  because: This is the floor. With large or slow records, or many channels, it can be far above any target.

lesson: |
  Debloating bounds each queue in time, not in bytes. An aligned checkpoint then takes about the
  target for each hop, and persists nothing. It cannot go below one record to a buffer.

  To discuss: the simulator charges nothing for handling a buffer. What would a target of 1 ms cost
  on a real cluster?
