description: Where each region of `prices` is. A new region has nulls until the reference tables know it.
grain: [cloud, region]
columns:
  cloud: instance_types
  region: offerings
  name:
    type: varchar
    description: What the provider calls it, such as Europe (Ireland), Iowa or West Europe.
  city:
    type: varchar
    description: The town that it is in or near. For a few Azure regions in the US, the state.
  country_code:
    type: varchar
    description: The country's ISO 3166-1 code, such as DE.
  continent:
    type: varchar
    description: The country's continent. The Middle East is in Asia.
    values: [Africa, Asia, Europe, North America, Oceania, South America]
  latitude:
    type: double
    description: Degrees north, of the town and not of a data centre.
    min: -90
    max: 90
  longitude:
    type: double
    description: Degrees east.
    min: -180
    max: 180
  has_known_zones:
    type: boolean
    description: >-
      False where the region was read from public sources, which name no zones. Its rows in `offerings`
      and `spot_prices` then have a null zone. On AWS and Azure, "offered" then only means that the type has
      a price there.
  credit:
    type: varchar
    description: Where some of its prices are second hand, whose copy they were read from. Otherwise null.
