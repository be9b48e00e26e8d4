-- The limit that a list of steps gives a size. `2:4 4:8` is 4 disks from 2 vCPUs, and 8 from 4.
-- Null below the first step.
create or replace macro disk_limit_at(steps, vcpus) as
list_last([
    split_part(step, ':', 2)::integer for step in string_split(steps, ' ')
    if split_part(step, ':', 1)::integer <= vcpus
]);
