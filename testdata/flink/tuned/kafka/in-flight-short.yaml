description: As in-flight, with records four times as large, so a quarter of the work is in flight.
config:
  parallelism.default: 4
  execution.checkpointing.interval: 15s
java: EndlessJobs.inFlightShort
failure: {}
seconds: 135
warm-up-seconds: 40
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
