description: >-
  Past counts and prices that the next build uses to find doubts. You need it only to debug the
  pipeline.
grain: [kind, key]
columns:
  kind:
    type: varchar
    description: >-
      `size` is the most types that a cloud had, or the most offerings that a region had, in about 30
      days. `price` is a list price as it was before its first move in the last 30 days. `accepted` is
      an implausible value that a user accepted. `shape` is a type's figure as it was before a change
      that was believed in the last 30 days.
    required: true
    values: [size, price, accepted, shape]
  key:
    type: varchar
    description: >-
      What the value belongs to. For a size, that is the cloud, or cloud/region. Otherwise it is the
      `key` of `doubts`.
    required: true
  value:
    type: double
    description: The count, price or value.
    required: true
  set_at:
    type: timestamp
    description: The time of the release that set it, in UTC.
    required: true
