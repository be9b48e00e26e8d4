description: >-
  The scraped values that look wrong, and the values that have suspiciously gone, with what is published
  in their place.
grain: [key]
columns:
  key:
    type: varchar
    description: The columns from table_name to field, joined by slashes, without those that are null.
    required: true
  table_name:
    type: varchar
    description: The table that the value belongs in.
    required: true
    values: [instance_types, offerings, rates, fees]
  cloud: instance_types
  instance_type:
    type: varchar
    description: The type. Null for a fee that does not depend on one, and for a count.
  region:
    type: varchar
    description: The region. Null for a type's shape.
  zone:
    type: varchar
    description: For an offering, its zone.
  fee: rate_history
  os:
    type: varchar
    description: For a rate, as in `rates`.
  plan:
    type: varchar
    description: For a rate, as in `rates`.
  term_years: rates
  payment: rates
  field:
    type: varchar
    description: >-
      The column in doubt. Null if a whole row has gone, and `count` if the doubt is about how many rows
      a region or cloud has.
  scraped_value:
    type: varchar
    description: What the provider gave, as text. Null where it gave nothing, or several prices.
  published_value:
    type: varchar
    description: What is published, as text; `listed` for a row that is kept. Null where nothing is.
  reason:
    type: varchar
    description: Why it is doubted, as a code. docs/explanations/doubts.md lists them.
    required: true
  explanation:
    type: varchar
    description: Why it is doubted, in words.
    required: true
  is_confirmed_by_repetition:
    type: boolean
    description: The value will be published once the provider has given it on three nights.
    required: true
  can_be_accepted:
    type: boolean
    description: "`catalog build --accept` can publish it."
    required: true
  since:
    type: timestamp
    description: The time of the first release that doubted this value, in UTC.
    required: true
  is_standing_in:
    type: boolean
    description: The last good value, or for a changed shape the smaller figure, is published.
    required: true
  needs_attention:
    type: boolean
    description: This doubt makes the run and `catalog status` exit with 3.
    required: true
  source:
    type: varchar
    description: The source that gave or lost the value; see `sources`.
  nights:
    type: integer
    description: On how many UTC days in a row the provider has given this value.
    required: true
    min: 1
  seen_since:
    type: timestamp
    description: The time of the first release for which the provider gave this value.
    required: true
  last_seen_at:
    type: timestamp
    description: When a scrape last found this value.
  last_good_value:
    type: varchar
    description: The last value that was believed, as text. Null if there is none from the last 30 days.
    if_absent: if(is_standing_in, published_value, null)
