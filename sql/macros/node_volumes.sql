-- A step of node_terms. The volumes that the cloud's CSI driver lets pods attach to each machine.
create or replace macro node_volumes(inputs) as table (
    with patterns as (
        select
            * exclude (type_patterns),
            unnest(type_patterns) as pattern
        from volume_limits
    ),

    listed as (
        select
            node.id,
            arg_min(patterns.attachments, patterns.position) as attachments,
            arg_min(patterns.is_shared, patterns.position) as is_shared
        from query_table(inputs) as node
        inner join patterns on node.cloud = patterns.cloud
        where
            node.instance_type glob patterns.pattern
            and coalesce(node.vcpus <= patterns.up_to_vcpus, true)
        group by node.id
    ),

    limits as (
        select
            node.id,
            node.cloud,
            -- The EBS driver gives each Xen type that it knows 39 attachments of its own.
            coalesce(
                listed.attachments, case when node.is_xen then 39 else node.max_attached_disks end
            ) as attachments,
            coalesce(listed.is_shared, not node.is_xen and node.is_disk_limit_shared) as is_shared,
            -- Bottlerocket boots with a data volume beside the root volume.
            case when node.image = 'bottlerocket' then 2 else 1 end as boot_volumes,
            -- The VPC CNI attaches interfaces as pods arrive, so all of them are counted.
            case when node.pod_addressing = 'none' then 0 else node.max_enis - 1 end as added_enis
        from query_table(inputs) as node
        left join listed on node.id = listed.id
    ),

    counted as (
        select
            id,
            case
                when cloud != 'aws' then attachments
                when is_shared then attachments - boot_volumes - added_enis
                when not is_shared then attachments - boot_volumes
            end as volumes
        from limits
    )

    select
        id,
        case when volumes < 1 then 1 else volumes end::integer as max_volumes
    from counted
);
