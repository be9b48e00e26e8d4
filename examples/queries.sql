-- Where is an allocatable GiB cheapest?
-- This finds the cheapest type in each region, on each cloud's managed Kubernetes.
select cloud, region, instance_type, round(usd_per_gib_hour * 730, 2) as usd_per_gib_month
from node_prices
join profiles using (cloud, profile)
join instance_types using (cloud, instance_type)
where is_default and unsupported_reason is null and not is_burstable and usd_per_gib_hour is not null
qualify row_number() over (partition by cloud, region order by usd_per_gib_hour, instance_type) = 1
order by usd_per_gib_month, cloud, region;

-- How does ARM compare with x86?
-- This is the median price of an allocatable core, over types with 4 GiB for each vCPU and no GPU.
-- A vCPU is a whole core on most ARM types and a thread on most others; `cpu_score` measures speed.
select cloud, architecture, count(*) as types,
    round(median(usd_per_core_hour) * 730, 2) as usd_per_core_month
from node_prices
join profiles using (cloud, profile)
join instance_types using (cloud, instance_type)
where is_default and region in ('us-east-1', 'us-east1', 'eastus')
    and memory_mib = vcpus * 4096 and gpus = 0 and not is_burstable
    and unsupported_reason is null and usd_per_core_hour is not null
group by all
order by cloud, architecture;

-- How large is the spot discount?
select cloud, region, count(*) as types,
    round(100 * median(1 - spot_usd_per_hour / on_demand_usd_per_hour)) as median_percent_off
from prices
where spot_usd_per_hour is not null and on_demand_usd_per_hour is not null
group by all
order by median_percent_off desc, cloud, region;

-- What did a type cost on a date?
-- Put a date such as `'2027-01-31'` in place of `now()`. History starts with the first release, and
-- keeps types that have since been retired.
select on_demand_usd_per_hour, spot_usd_per_hour, valid_from, valid_to
from prices_at(now())
where instance_type = 'm5.large' and region = 'us-east-1';

-- What does prefix delegation gain?
select instance_type, plain.max_pods as pods, prefix.max_pods as pods_with_prefixes
from nodes as plain
join nodes as prefix using (cloud, instance_type)
where plain.profile = 'eks-al2023-managed' and prefix.profile = 'eks-al2023-prefix'
    and prefix.max_pods > plain.max_pods
order by prefix.max_pods - plain.max_pods desc, instance_type;

-- What does GKE 1.37 give back?
-- Only a node pool that is created on 1.37 gets the new rule.
select instance_type,
    (new.allocatable_memory_kib - old.allocatable_memory_kib) // 1024 as more_mib,
    new.allocatable_cpu_millicores - old.allocatable_cpu_millicores as more_millicores
from nodes as old
join nodes as new using (cloud, instance_type)
where old.profile = 'gke-136' and new.profile = 'gke-137-cos'
order by more_mib desc, instance_type;

-- How much of a 16 GiB machine reaches pods on each cloud?
select instance_type, profile,
    memory_mib - capacity_memory_kib // 1024 as kernel_mib,
    kube_reserved_memory_kib // 1024 as kubelet_mib,
    allocatable_memory_kib // 1024 as allocatable_mib,
    round(100 * allocatable_memory_kib / 1024 / memory_mib, 1) as percent
from nodes
semi join (from profiles where is_default) using (profile)
where instance_type in ('m5.xlarge', 'n2-standard-4', 'Standard_D4s_v5')
order by percent desc;

-- What does a lower pod limit give back on AKS?
select max_pods, kube_reserved_memory_kib // 1024 as kubelet_mib,
    allocatable_memory_kib // 1024 as allocatable_mib
from (
    from type_node('Standard_D4s_v5', 'aks-overlay')
    union all from type_node('Standard_D4s_v5', 'aks-overlay', max_pods := 30)
)
order by max_pods;

-- What would my own machine give under k3s?
select allocatable_cpu_millicores, allocatable_memory_kib // 1024 as allocatable_mib, max_pods
from machine_node('k3s', 8, 32768);

-- Which types hold 40 pods of 250m and 512Mi for the least?
-- The macro behind `catalog fit` takes millicores and MiB.
select cloud, instance_type, nodes, round(usd_per_month, 2) as usd_per_month, limited_by
from fit(250, 512, replicas := 40, min_nodes := 3)
limit 10;

-- In which regions is a type cheapest, and in how many zones?
select region, on_demand_usd_per_hour, count(zone) as zones
from prices
join offerings using (cloud, instance_type, region)
where instance_type = 'm5.large'
group by all
order by on_demand_usd_per_hour nulls last, region;

-- What is each GPU's lowest price?
-- This divides the price of the whole machine by its number of GPUs.
select accelerator_model, cloud, instance_type, region,
    round(on_demand_usd_per_hour / gpus, 3) as usd_per_gpu_hour
from prices
join instance_types using (cloud, instance_type)
where gpus >= 1 and accelerator_model is not null and on_demand_usd_per_hour is not null
qualify row_number() over (
    partition by accelerator_model order by usd_per_gpu_hour, instance_type, region
) = 1
order by usd_per_gpu_hour, accelerator_model;

-- How complete and how fresh are the prices?
select cloud, coalesce(unpriced_reason, 'priced') as state, count(*) as prices,
    count(*) filter (is_stale) as stale, min(scraped_at) as oldest
from prices
group by all
order by cloud, prices desc;

-- What does one shape cost on three clouds under each plan?
-- This is the monthly cost of 4 vCPUs and 16 GiB.
select cloud, instance_type, plan, term_years, payment, upfront_usd,
    round(effective_usd_per_hour * 730, 2) as usd_per_month
from rates
where os = 'linux' and region in ('us-east-1', 'us-east1', 'eastus')
    and instance_type in ('m5.xlarge', 'n2-standard-4', 'Standard_D4s_v5')
order by term_years nulls first, usd_per_month, cloud, plan;

-- When does a commitment break even?
-- You pay for every hour of its term, so it saves money only if the machine would run for longer
-- than this.
select instance_type, committed.plan, committed.term_years, committed.payment,
    round(100 * committed.effective_usd_per_hour / listed.effective_usd_per_hour) as percent_of_hours,
    round(percent_of_hours / 100 * 12 * committed.term_years, 1) as months_of_full_use
from rates as committed
join rates_for('on-demand') as listed using (cloud, instance_type, region, os)
where committed.term_years is not null and region in ('us-east-1', 'us-east1', 'eastus')
    and instance_type in ('m5.large', 'n2-standard-4', 'Standard_D4s_v5')
order by instance_type, percent_of_hours, committed.plan;

-- What does Windows add?
-- A commitment seldom discounts the licence, so its share grows.
select instance_type, plan, linux.term_years, linux.payment,
    round((windows.effective_usd_per_hour - linux.effective_usd_per_hour) * 730, 2) as usd_per_month,
    round(100 * (windows.effective_usd_per_hour / linux.effective_usd_per_hour - 1)) as percent_more
from rates as windows
join rates as linux using (cloud, instance_type, region, plan)
where windows.os = 'windows' and linux.os = 'linux'
    and windows.term_years is not distinct from linux.term_years
    and windows.payment is not distinct from linux.payment
    and region in ('us-east-1', 'us-east1', 'eastus')
    and instance_type in ('m5.large', 'n2-standard-4', 'Standard_D4s_v5')
order by instance_type, percent_more, plan;

-- Which spot is cheap, and seldom interrupted?
-- Types that AWS has not rated come last. No other cloud publishes such a figure.
select instance_type, zone, interruption_band, usd_per_hour,
    round(usd_per_hour / vcpus * 730, 2) as usd_per_vcpu_month
from spot_prices
join instance_types using (cloud, instance_type)
where region = 'us-east-1' and os = 'linux' and not is_burstable
    and (interruption_band in ('<5%', '5-10%') or interruption_band is null)
qualify row_number() over (partition by instance_type order by usd_per_hour, zone) = 1
order by interruption_band is null, usd_per_vcpu_month, instance_type;

-- What do the control plane and six boot disks add?
select cloud, region, round(usd_per_hour * 730, 2) as control_plane_usd_per_month,
    6 * boot_disk_usd_per_month(cloud, region, disk_type, 100) as disks_usd_per_month
from cluster_fees
join (values ('us-east-1', 'gp3'), ('us-east1', 'pd-balanced'), ('eastus', 'Premium_LRS'))
    as disks (region, disk_type) using (region)
where tier = 'standard'
order by cloud;

-- Where is GPU memory cheapest?
select cloud, instance_type, region, accelerator_model,
    accelerators * accelerator_memory_gib as gpu_gib,
    round(gpu_gib / on_demand_usd_per_hour, 1) as gib_per_usd_hour
from instance_types
join prices using (cloud, instance_type)
where accelerator_kind = 'gpu' and gib_per_usd_hour is not null and not is_deprecated
qualify row_number() over (
    partition by cloud, instance_type order by on_demand_usd_per_hour, region
) = 1
order by gib_per_usd_hour desc, instance_type;

-- Which accelerators does each cloud have?
select accelerator_kind, accelerator_model, cloud, accelerator_memory_gib,
    max(accelerators) as most_in_one_machine
from instance_types
where accelerator_kind is not null
group by all
order by all;

-- What is the cheapest way to sustain 10 Gbit/s?
-- Only AWS publishes the bandwidth that a type can sustain. For the other clouds this uses the
-- peak.
select cloud, instance_type, network_gbps, network_baseline_gbps, on_demand_usd_per_hour
from instance_types
join prices using (cloud, instance_type)
where coalesce(network_baseline_gbps, network_gbps) >= 10 and not is_deprecated
    and region in ('us-east-1', 'us-east1', 'eastus')
order by on_demand_usd_per_hour nulls last, instance_type;

-- What does a core cost on each CPU generation?
select cloud, cpu_manufacturer, generation, cpu_model,
    round(median(on_demand_usd_per_hour / cores) * 730, 2) as usd_per_core_month
from instance_types
join prices using (cloud, instance_type)
where category = 'general' and memory_mib = vcpus * 4096 and not is_burstable
    and region in ('us-east-1', 'us-east1', 'eastus') and on_demand_usd_per_hour / cores > 0
group by all
order by all;

-- Where is local NVMe cheapest?
select cloud, instance_type, local_disks, local_disk_gib,
    round(on_demand_usd_per_hour * 730 / local_disk_gib, 3) as usd_per_gib_month
from instance_types
join prices using (cloud, instance_type)
where local_disk_kind = 'nvme' and region in ('us-east-1', 'us-east1', 'eastus')
order by usd_per_gib_month nulls last, instance_type;

-- How many volumes can a node with 4 vCPUs mount?
select cloud, instance_type, max_volumes, max_attached_disks, disk_iops, disk_mib_per_second
from nodes
join instance_types using (cloud, instance_type, vcpus)
semi join (from profiles where is_default) using (profile)
where vcpus = 4
order by max_volumes desc nulls last, instance_type;

-- Which regions are in Europe, and what does a machine cost there?
-- Regions in Europe come first. Add `and continent = 'Europe'` to see only those.
select continent, country_code, city, cloud, region, on_demand_usd_per_hour
from regions
join prices using (cloud, region)
where instance_type in ('m5.xlarge', 'n2-standard-4', 'Standard_D4s_v5')
order by continent is distinct from 'Europe', on_demand_usd_per_hour, region;

-- Which AWS types support IPv6?
select instance_type, max_enis, ipv4_per_eni, ipv6_per_eni
from instance_types
where ipv6_per_eni > 0
order by instance_type;

-- How many pods can have a security group of their own?
-- Each such pod takes a branch interface. 0 means that the type has none, and null that it is not
-- known.
select instance_type, branch_enis, max_pods
from instance_types
join nodes using (cloud, instance_type)
where profile = 'eks-al2023-managed'
order by branch_enis desc nulls last, instance_type;

-- Which series are retired or retiring?
select retires_on, retires_on <= current_date as is_retired, cloud, family, count(*) as types
from instance_types
where retires_on is not null
group by all
order by all;
