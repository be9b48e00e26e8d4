-- The regions that no unit is named after, as GCP's public files each cover the whole cloud.
create or replace table regions_without_units as
select distinct
    'gcp' as cloud,
    region
from stg_gcp_public_types;
