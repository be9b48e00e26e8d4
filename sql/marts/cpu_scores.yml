description: >-
  The work that one vCPU of each CPU model does, from CoreMark runs on all of a machine's vCPUs.
  docs/explanations/hardware.md gives the method and the error.
grain: [cpu_model, threads_per_core]
columns:
  cpu_model:
    type: varchar
    description: The CPU's code name, as `instance_types` gives it.
    required: true
  threads_per_core:
    type: integer
    description: 2 where a vCPU is one of a core's two threads, and 1 where it is a whole core.
    required: true
    min: 1
    max: 2
  cpu_score:
    type: double
    description: The work that one vCPU does when all are busy. 1.00 is an m6i's.
    required: true
    min: 0.1
  cpu_score_source:
    type: varchar
    description: Whether the score was measured on this model, or inferred from a similar one.
    required: true
    values: [measured, inferred]
  source:
    type: varchar
    description: Whose measurements it rests on, or how it was inferred.
    required: true
