description: >-
  The Linux on-demand rates of the offer given as --azure-offer, and when each held. They are private:
  a release's files have them only with CATALOG_PUBLISH_OFFER, and otherwise `catalog sql` and
  `catalog.connect` add them from the home folder.
grain: [cloud, instance_type, region, valid_from]
columns:
  cloud: instance_types
  instance_type: instance_types
  region: offerings
  offer:
    type: varchar
    description: The offer's id. Null for a past rate from a release that did not record it.
  usd_per_hour:
    type: double
    description: The rate in the offer's RateCard.
    required: true
    min: 0.000001
    max: 100000
  valid_from:
    type: timestamp
    description: When the rate was first seen, in UTC.
    required: true
  valid_to:
    type: timestamp
    description: When it was first seen to have changed or gone. Null while it holds.
