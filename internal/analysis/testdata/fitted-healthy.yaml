# A job with room to spare and a `fit`, written by hand in the importer's form.
name: clicks
duration: 60s
config:
  execution.checkpointing.interval: 5s
vertices:
- name: clicks
  parallelism: 2
  rate: 2000/s
  record-size: 100b
- name: enrich
  parallelism: 2
  cost: 300us  # fitted
  state: 1mb
  inputs:
  - {from: clicks, partition: hash}
fit:
  figures:
    - {of: duration, observed: 30ms, simulated: 25ms, noise: 10ms}
  unknowns:
    - about: "the cost of enrich"
      ask: "the busy time of enrich"
      values:
        vertices.enrich.cost: [300us, 200us, 450us, 350us]
