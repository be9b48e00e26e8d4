description: Every VM size that a cloud lists, with its shape as advertised.
grain: [cloud, instance_type]
columns:
  cloud:
    type: varchar
    description: The provider, as `clouds` lists it, such as aws, gcp or azure.
    required: true
  instance_type:
    type: varchar
    description: The size's name, as the provider spells it.
    required: true
  family:
    type: varchar
    description: The series, such as m5, n2 or Dsv5.
    required: true
  architecture:
    type: varchar
    description: The CPU architecture, as Kubernetes names it. Null where the provider names none that we know.
    values: [amd64, arm64]
  vcpus:
    type: integer
    description: Hardware threads that the guest sees. For a constrained Azure size, the usable ones.
    required: true
    min: 1
    max: 16384
  memory_mib:
    type: bigint
    description: Advertised memory. The kernel counts less; see nodes.capacity_memory_kib.
    required: true
    min: 128
    max: 1073741824
  gpus:
    type: double
    description: >-
      GPUs that come with the size; a fraction for part of a card. 0 means none. Null where an Azure
      N-series size does not say.
    min: 0
    max: 1024
  gpu_model:
    type: varchar
    description: The GPU's model, as its provider spells it. Null without a GPU. accelerator_model has one spelling for all clouds.
  local_disk_gib:
    type: double
    description: Local disk that the price includes, all disks together. 0 means none; null, that the provider does not say.
    min: 0
    max: 100000000
  max_enis:
    type: integer
    description: >-
      Network interfaces. On AWS, those of the default network card, which is all that the VPC CNI
      uses. On Azure they do not bound pods. Null on GCP, whose API does not say.
    min: 1
    max: 1024
  ipv4_per_eni:
    type: integer
    description: IPv4 addresses per interface, including the interface's own. AWS only.
    min: 1
    max: 4096
  is_burstable:
    type: boolean
    description: The size cannot sustain all its vCPUs (AWS T, GCP shared-core, Azure B).
    required: true
  is_deprecated:
    type: boolean
    description: The provider marks the size as previous generation (AWS), deprecated (GCP) or retiring or retired (Azure).
    required: true
  hypervisor:
    type: varchar
    description: nitro or xen. Null on bare metal and outside AWS.
    json: false
  is_bare_metal:
    type: boolean
    description: The size is a whole host without a hypervisor.
    json: false
    required: true
  cpu_manufacturer:
    type: varchar
    description: The CPU's maker, in lower case. Null where a VM may land on either of two makers' CPUs (GCP's E2).
    json: false
  parent_vcpus:
    type: integer
    description: The vCPUs of the full size, where this is a constrained Azure size. Otherwise null.
    json: false
    min: 1
    max: 16384
  cores:
    type: integer
    description: The physical cores behind the vCPUs.
    json: false
    min: 1
    max: 16384
  cpu_model:
    type: varchar
    description: >-
      The CPU's code name, such as Sapphire Rapids, Genoa or Graviton3. Where a VM may land on several,
      all of them, joined by commas.
    json: false
  generation:
    type: integer
    description: >-
      The number in the series' name (m7i 7, n2 2, Dsv5 5; 1 for an Azure name without one). Not
      comparable across clouds.
    json: false
    min: 1
    max: 99
  category:
    type: varchar
    description: What the provider sells the series for.
    json: false
    values: [general, compute, memory, storage, accelerated, hpc]
  accelerator_kind:
    type: varchar
    description: >-
      The kind of accelerator; `other` is a video or inference card of none of these kinds. Null without
      one.
    json: false
    values: [gpu, neuron, tpu, fpga, other]
  accelerator_manufacturer:
    type: varchar
    description: The accelerator's maker, in lower case.
    json: false
  accelerator_model:
    type: varchar
    description: >-
      The accelerator's model, spelt alike on every cloud, such as A100, L4, Trainium2 or TPU v6e.
    json: false
  accelerators:
    type: double
    description: Devices that come with the size; a fraction for part of one. 0 means none.
    json: false
    min: 0
    max: 1024
  accelerator_memory_gib:
    type: double
    description: >-
      Memory of one whole device, as the provider states it. Times `accelerators`, it is the size's
      total.
    json: false
    min: 0.1
    max: 16384
  neuron_cores:
    type: integer
    description: NeuronCores of all devices together. AWS only.
    json: false
    min: 0
    max: 16384
  network_gbps:
    type: double
    description: >-
      Peak network bandwidth in Gbit/s, all interfaces together. On GCP, egress within a VPC, without
      Tier_1.
    json: false
    min: 0.001
    max: 100000
  network_baseline_gbps:
    type: double
    description: The bandwidth that the size can sustain, in Gbit/s. AWS only.
    json: false
    min: 0.001
    max: 100000
  ipv6_per_eni:
    type: integer
    description: IPv6 addresses per interface. 0 means no IPv6. AWS only.
    json: false
    min: 0
    max: 4096
  efa_interfaces:
    type: integer
    description: The most Elastic Fabric Adapters. AWS only.
    json: false
    min: 0
    max: 1024
  local_disks:
    type: integer
    description: How many disks make up local_disk_gib.
    json: false
    min: 0
    max: 1024
  local_disk_kind:
    type: varchar
    description: >-
      `nvme` is flash on NVMe, and `ssd` other flash. Where a size has both, `nvme`. Null without a
      local disk.
    json: false
    values: [nvme, ssd, hdd]
  max_attached_disks:
    type: integer
    description: >-
      The provider's limit on attached network disks. It counts the boot disk on AWS and GCP, but not on
      Azure. nodes.max_volumes has what is left for pods. Without an account it follows from the
      series' rule, and can be lower than the provider's.
    json: false
    min: 0
    max: 4096
  is_disk_limit_shared:
    type: boolean
    description: Network interfaces count against max_attached_disks too.
    json: false
  disk_iops:
    type: integer
    description: >-
      The most I/O operations a second, to all network disks together. Null on GCP, where it depends on
      the disk's type.
    json: false
    min: 0
    max: 100000000
  disk_mib_per_second:
    type: double
    description: The most throughput to all network disks together. Null on GCP.
    json: false
    min: 0
    max: 10000000
  disk_baseline_iops:
    type: integer
    description: The part of disk_iops that the size can sustain. AWS only.
    json: false
    min: 0
    max: 100000000
  disk_baseline_mib_per_second:
    type: double
    description: The part of disk_mib_per_second that the size can sustain. AWS only.
    json: false
    min: 0
    max: 10000000
  is_confidential:
    type: boolean
    description: >-
      The size can keep its memory encrypted from the host (AMD SEV, Intel TDX or SGX). On AWS and GCP
      that is an option at launch.
    json: false
  retires_on:
    type: date
    description: >-
      The day on which the provider withdraws the size. Once that is past, the size is retired. Null
      where none is announced.
    json: false
  shape_source:
    type: varchar
    description: The source that gave the size's shape, as `sources` names it; `name` for a machine that no list holds.
    json: false
  branch_enis:
    type: integer
    description: >-
      Branch interfaces, one for each pod with a security group of its own. AWS only, and null for a
      type that is newer than the source eni_limits.
    json: false
    min: 0
    max: 4096
  unknown_reason:
    type: varchar
    description: >-
      Why facts about this size are null that an account would give. Null where the shape came from an
      account.
    json: false
  quota:
    type: varchar
    description: >-
      The regional vCPU quota that the type counts against, such as L-1216C47A, N2_CPUS or
      standardDSv3Family. Null where it needs none (GCP's GPU and TPU series, AWS's Macs), for a series
      that is new to us, and on Azure without an account.
    json: false
  spot_quota:
    type: varchar
    description: >-
      The vCPU quota for spot machines. On GCP, a project that has not been granted it uses `quota`.
    json: false
  gpu_quota:
    type: varchar
    description: >-
      The quota that its GPUs count against. GCP only, and null for GPUs that are not sold on demand.
    json: false
  spot_gpu_quota:
    type: varchar
    description: The GPU quota for spot machines. GCP only.
    json: false
  max_ephemeral_os_disk_gib:
    type: integer
    description: >-
      The largest OS disk that Azure keeps on the host, free of charge. 0 means none. Null on other
      clouds, and without an account.
    json: false
    min: 0
    max: 2040
  shape_doubt:
    type: varchar
    description: >-
      What the provider has changed in this size's shape and not yet confirmed, and which figure is
      published meanwhile: the smaller. Null for most.
    json: false
  cpu_score:
    type: double
    description: >-
      The work that one vCPU does when all are busy. 1.00 is an m6i's. Null where the CPU is unknown or
      has no row in `cpu_scores`.
    min: 0.1
    if_absent: >-
      cpu_rating(cpu_model, threads_for_each_core(cloud, instance_type, family, vcpus, cores)).score
  cpu_score_source:
    type: varchar
    description: Whether the score was measured on this CPU model, or inferred from a similar one.
    values: [measured, inferred]
    if_absent: >-
      cpu_rating(cpu_model, threads_for_each_core(cloud, instance_type, family, vcpus, cores)).source
