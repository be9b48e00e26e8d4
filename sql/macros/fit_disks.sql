-- The inner name differs from the table's, which would capture a caller's column of that name.
create or replace macro fit_ephemeral_os_disk_gib(azure_size) as (
    select max(listed.max_ephemeral_os_disk_gib)
    from (select * rename (instance_type as listed_size) from instance_types) as listed
    where listed.listed_size = azure_size
);

-- The kind of boot disk that a pool gets, under its name in disk_prices.
-- GKE's newer series, and its bare metal, take no Persistent Disk. AKS keeps the OS on the host,
-- at no charge, where the size has room for it. Otherwise it uses Premium SSD on the sizes that
-- support it, which have an s in their names. Where the room is unknown, the local disk of such a
-- size stands for it.
create or replace macro fit_boot_disk_type(cloud, instance_type, local_disk_gib, disk_gib) as
case
    when cloud = 'aws' then 'gp3'
    when
        cloud = 'gcp'
        and regexp_matches(instance_type, '^([acghmnxz][4-9]|ct6e|tpu|a3-ultragpu)|-metal$')
        then 'hyperdisk-balanced'
    when cloud = 'gcp' then 'pd-balanced'
    when cloud != 'azure' then null
    when disk_gib <= fit_ephemeral_os_disk_gib(instance_type) then 'Ephemeral'
    when not regexp_matches(instance_type, '^Standard_([DG]S|[A-Z]+[0-9-]+[a-z]*s)')
        then 'StandardSSD_LRS'
    when disk_gib <= coalesce(fit_ephemeral_os_disk_gib(instance_type), local_disk_gib)
        then 'Ephemeral'
    else 'Premium_LRS'
end;
