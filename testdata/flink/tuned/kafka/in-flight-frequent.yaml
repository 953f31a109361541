description: As in-flight, with an interval shorter than the restore, so that checkpoints fall due during it.
config:
  parallelism.default: 4
  execution.checkpointing.interval: 1s
java: EndlessJobs.inFlight
failure: {}
seconds: 110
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
