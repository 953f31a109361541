description: A healthy job whose state gains 8.2 GiB a day, and is uploaded whole at 20 MiB/s by each of two subtasks.
duration: 10min
cluster: {storage: {bandwidth: 20mb/s}}
config: {execution.checkpointing.interval: 1min, execution.buffer-timeout.interval: 1s}
vertices:
- {name: orders, parallelism: 2, rate: 100}
- {name: join, parallelism: 2, cost: 5ms, state: {total: 400mb, grows: 100kb/s}, inputs: [{from: orders, partition: hash}]}
