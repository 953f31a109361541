# Look at the restarts and the parts of the recovery. A broken channel shows a killed TaskManager
# at once, but the JobManager deploys to it until heartbeats fail too. So the job restarts five or
# six times, where a task that throws needs one restart. A silent TaskManager needs one too, but
# only after the heartbeat timeout of 50 s. Quicker heartbeats end the vain restarts sooner.
name: lost-taskmanager
description: A healthy job loses a TaskManager, and restarts several times before it runs again.
duration: 2min
warmup: 10s
cluster: {taskmanagers: 2}
config:
  execution.checkpointing.interval: 10s
vertices:
- {name: kafka, parallelism: 4, record-size: 200b, rate: 1000}
- name: count
  parallelism: 4
  cost: 1ms
  state: 400mb
  inputs:
  - {from: kafka, partition: hash}
failures:
- {at: 40s, taskmanager: 1}
variants:
  killed: {}
  task-throws:
    failures: [{at: 40s}]
  silent:
    failures: [{at: 40s, taskmanager: 1, silent-for: 10min, back-after: 0s}]
  quick-heartbeats:
    heartbeat.interval: 1s
    heartbeat.timeout: 5s
