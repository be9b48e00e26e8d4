profiles:
  - name: racks
    based_on: kubeadm
    kubeReserved:
      cpu: 2%
      memory: {base: 255Mi, per_pod: 11Mi, tiers: {4Gi: 10%, rest: 1%}}
    evictionHard: {memory.available: 5%}
