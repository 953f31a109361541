description: A backpressured job with megabytes in flight, and then a task throws.
config:
  parallelism.default: 4
  execution.checkpointing.interval: 15s
java: EndlessJobs.inFlight
failure: {}
seconds: 145
warm-up-seconds: 40
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  downstream:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.unaligned.recover-output-on-downstream.enabled: true
  during-recovery:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.unaligned.recover-output-on-downstream.enabled: true
    execution.checkpointing.during-recovery.enabled: true
