description: How many vCPUs share a core in each series. A CPU score needs it where cores are unknown.
grain: [cloud, series]
columns:
  cloud: instance_types
  series:
    type: varchar
    description: A `family` of instance_types, or the name of a type that differs from its family.
    required: true
  threads_per_core: cpu_scores
