name: few-channels
description: The subtasks and the load of base, as eight jobs of parallelism 8 in one.
duration: 20s
cluster: {taskmanagers: 2}
config:
  execution.checkpointing.interval: 2s
  execution.checkpointing.unaligned.enabled: true
  taskmanager.memory.segment-size: 4kb
vertices:
- {name: events-0, parallelism: 8, record-size: 2kb}
- {name: count-0, parallelism: 8, cost: 20ms, inputs: [{from: events-0, partition: hash}]}
- {name: events-1, parallelism: 8, record-size: 2kb}
- {name: count-1, parallelism: 8, cost: 20ms, inputs: [{from: events-1, partition: hash}]}
- {name: events-2, parallelism: 8, record-size: 2kb}
- {name: count-2, parallelism: 8, cost: 20ms, inputs: [{from: events-2, partition: hash}]}
- {name: events-3, parallelism: 8, record-size: 2kb}
- {name: count-3, parallelism: 8, cost: 20ms, inputs: [{from: events-3, partition: hash}]}
- {name: events-4, parallelism: 8, record-size: 2kb}
- {name: count-4, parallelism: 8, cost: 20ms, inputs: [{from: events-4, partition: hash}]}
- {name: events-5, parallelism: 8, record-size: 2kb}
- {name: count-5, parallelism: 8, cost: 20ms, inputs: [{from: events-5, partition: hash}]}
- {name: events-6, parallelism: 8, record-size: 2kb}
- {name: count-6, parallelism: 8, cost: 20ms, inputs: [{from: events-6, partition: hash}]}
- {name: events-7, parallelism: 8, record-size: 2kb}
- {name: count-7, parallelism: 8, cost: 20ms, inputs: [{from: events-7, partition: hash}]}
