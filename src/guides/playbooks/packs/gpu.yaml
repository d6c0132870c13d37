# yaml-language-server: $schema=playbook.schema.json
# NVIDIA Xid codes and the GPU operator. The facts follow NVIDIA's Xid catalog and the operator's troubleshooting
# guide. Nothing here has been run against real GPUs. It assumes that the operator is in the namespace gpu-operator.
format: 1

families:
  - { id: gpu_hardware_error, title: GPU hardware error }
  - { id: gpu_memory_error, title: Faulty GPU memory }
  - { id: gpu_interconnect_error, title: NVLink or NVSwitch error }
  - { id: gpu_driver_error, title: GPU driver or firmware error }
  - { id: gpu_workload_error, title: A fault of the program on the GPU }
  - { id: gpu_operator_error, title: The GPU operator cannot make a node ready }
  - { id: gpu_scheduling_error, title: A pod gets no GPU }

synonyms:
  - [gpu, graphics card, accelerator]
  - [fallen off, fell off, dropped off, disappeared, vanished]
  - [out of memory, oom]
  - [double bit, double-bit, dbe, uncorrectable]
  - [bus, pcie]

components:
  - id: gpu-device
    layer: hardware
    purpose: The card, with its power and its PCIe link
    failure_effect: Jobs on it die, and the node offers fewer GPUs.
    checks: ["ssh <node> lspci -d 10de:", ssh <node> nvidia-smi -L]
  - id: node-feature-discovery
    names: ["*node-feature-discovery*", nfd-worker*, nfd-master*]
    layer: cluster
    purpose: Labels each node with its hardware, which is how the operator finds those with GPUs
    failure_effect: A new GPU node gets none of the operator's pods.
    schemas: [NodeFeature, NodeFeatureRule]
    checks: [kubectl get nodes -l feature.node.kubernetes.io/pci-10de.present=true]
  - id: gpu-operator
    names: [gpu-operator-*]
    layer: cluster
    purpose: Rolls out the driver and the other components to GPU nodes, and keeps them as the policy says
    failure_effect: Running jobs go on, but changes and new nodes are not taken up.
    schemas: [ClusterPolicy, NVIDIADriver]
    depends_on: [node-feature-discovery]
    checks: [kubectl get clusterpolicy, kubectl logs -n gpu-operator deployment/gpu-operator --tail=100]
  - id: gpu-driver
    names: ["nvidia-driver-*"]
    layer: node
    purpose: Loads NVIDIA's kernel modules, and provides the libraries that go with them
    failure_effect: Nothing on the node can use a GPU, and the operator's other pods there wait in Init.
    depends_on: [gpu-operator, gpu-device]
    checks:
      - kubectl logs -n gpu-operator <pod> -c nvidia-driver-ctr --tail=100
      - ssh <node> sudo dmesg | grep NVRM
  - id: fabric-manager
    names: [nvidia-fabricmanager*, nv-fabricmanager]
    layer: node
    purpose: Sets up the NVSwitches between the GPUs, on systems that have them
    failure_effect: nvidia-smi lists the GPUs, but CUDA does not start.
    depends_on: [gpu-driver]
    checks: [Read /var/log/fabricmanager.log where the driver runs on <node>.]
  - id: container-toolkit
    names: [nvidia-container-toolkit*, nvidia-container-cli*, nvidia-container-runtime*]
    layer: node
    purpose: Has the container runtime put GPUs and the driver's libraries into containers
    failure_effect: New GPU containers fail to start, or see no GPU.
    depends_on: [gpu-driver]
    checks: [kubectl logs -n gpu-operator <pod> -c nvidia-container-toolkit-ctr --tail=100]
  - id: device-plugin
    names: [nvidia-device-plugin*]
    layer: node
    purpose: Offers the node's healthy GPUs to the kubelet as nvidia.com/gpu
    failure_effect: The node offers no GPUs, and pods that ask for one stay Pending.
    depends_on: [container-toolkit]
    checks:
      - kubectl describe node <node> | grep nvidia.com/gpu
      - kubectl logs -n gpu-operator <pod> -c nvidia-device-plugin --tail=100
  - id: gpu-feature-discovery
    names: [gpu-feature-discovery*]
    layer: node
    purpose: Labels the node with the model, number and memory of its GPUs
    failure_effect: Pods that select a kind of GPU by label do not find the node.
    depends_on: [container-toolkit, node-feature-discovery]
    checks: [kubectl get node <node> -L nvidia.com/gpu.product -L nvidia.com/gpu.count]
  - id: mig-manager
    names: [nvidia-mig-manager*]
    layer: node
    purpose: Divides GPUs into the MIG instances that the node's label asks for
    failure_effect: The node keeps its old layout, or offers no instances.
    depends_on: [container-toolkit]
    checks: [kubectl get node <node> -L nvidia.com/mig.config -L nvidia.com/mig.config.state]
  - id: dcgm-exporter
    names: [nvidia-dcgm*, dcgm-exporter*]
    layer: monitoring
    purpose: Publishes the GPUs' health and load as Prometheus metrics
    failure_effect: Jobs go on, but graphs go blank and alerts on those metrics fall silent.
    depends_on: [container-toolkit]
    checks: [kubectl logs -n gpu-operator <pod> --tail=100]
  - id: operator-validator
    names: [nvidia-operator-validator*, nvidia-cuda-validator*]
    layer: node
    purpose: Tries the driver, the toolkit, CUDA and the device plugin in turn
    failure_effect: It stays in Init. The step at which it stops names the component at fault.
    depends_on: [device-plugin, container-toolkit, gpu-driver]
    checks: [kubectl describe pod -n gpu-operator <pod>]

# Where the operator installs the driver, nvidia-smi is in the driver's pod and not on the node.
probes:
  - id: count-gpus
    kind: command
    check: ssh <node> nvidia-smi -L
    supports_if: It lists fewer GPUs than the node has, or cannot reach one.
    refutes_if: It lists them all, and the node has not restarted since.
  - id: kernel-log
    kind: log
    check: ssh <node> sudo dmesg -T | grep -E "NVRM|AER"
    supports_if: It has this Xid at the time of the failure.
    refutes_if: It covers that time, and does not have this Xid.
  - id: ecc-counters
    kind: metric
    check: ssh <node> nvidia-smi -q -d ECC,ROW_REMAPPER
    supports_if: That GPU has errors, or rows whose remapping is pending or has failed.
    refutes_if: All of its counts are zero, the aggregate ones too.
  - id: nvlink-status
    kind: command
    check: ssh <node> nvidia-smi nvlink --status
    supports_if: A link is inactive that is active on like nodes.
  - id: driver-version
    kind: config
    check: ssh <node> cat /proc/driver/nvidia/version
    supports_if: The file is missing, or its version is not that of the installed libraries.
    refutes_if: The loaded module and the libraries have the same version.
  - id: operator-pods
    kind: command
    check: kubectl get pods -n gpu-operator -o wide --field-selector spec.nodeName=<node>
    supports_if: The pod of the card's component is not ready.
    refutes_if: Every pod is Running and ready, or Completed.
  - id: pod-events
    kind: event
    check: kubectl get events -n <namespace> --field-selector involvedObject.name=<pod>
    supports_if: The latest event has the card's message.

runbooks:
  - id: drain-gpu-node
    title: Take a node with a faulty GPU out of service, and bring it back
    steps:
      - "Keep new pods off it: kubectl cordon <node>"
      - Save the kernel log and the output of nvidia-bug-report.sh on <node>. A restart clears what they show.
      - "Once the owners of its other jobs agree: kubectl drain <node> --ignore-daemonsets"
      - Reset the GPU or restart <node>, as the card says.
      - See that nvidia-smi -L lists every GPU, and that dcgmi diag -r 3 passes.
      - "If so: kubectl uncordon <node>. If not, or if the error returns, send the report to the vendor."
  - id: trace-gpu-stack
    title: Find the lowest component that is not ready
    steps:
      - kubectl get pods -n gpu-operator -o wide --field-selector spec.nodeName=<node>
      - If there are none, look at the node's labels and taints, and at the operator's log.
      - Take the first that is not ready of driver, container toolkit, device plugin and validator. The rest wait for it.
      - Read its log, those of its init containers, and the NVRM lines of the kernel log.

cards:
  - id: xid-79
    family: gpu_hardware_error
    title: The driver can no longer reach a GPU over PCIe
    codes: [{ name: Xid, value: 79 }]
    phrases: [fallen off the bus]
    components: [gpu-device, gpu-driver]
    checks: [kubectl describe node <node>, "ssh <node> lspci -d 10de:"]
    fixes:
      - Drain <node> and restart it. If the GPU is lost again, have its power, cooling, riser and slot checked.
    disconfirmations:
      - nvidia-smi lists every GPU, and <node> has not restarted since.
      - The line is from an earlier boot or another node.
    probes: [count-gpus, kernel-log]
    runbook: drain-gpu-node

  - id: xid-54
    family: gpu_hardware_error
    title: A GPU lacks its auxiliary power
    codes: [{ name: Xid, value: 54 }]
    components: [gpu-device]
    checks: [ssh <node> nvidia-smi -q -d POWER]
    fixes: [Drain <node> and have the GPU's power cables checked.]
    disconfirmations: [The line is from before the cables were last seen to.]
    probes: [kernel-log]
    runbook: drain-gpu-node

  - id: gpu-inforom-corrupt
    family: gpu_hardware_error
    title: A GPU's stored records are damaged, so the driver's validation fails
    phrases: [infoROM is corrupted]
    components: [gpu-device, operator-validator]
    checks: [ssh <node> nvidia-smi]
    fixes: [Drain <node> and ask the vendor to replace the GPU.]
    disconfirmations: [nvidia-smi exits with 0 and prints no such warning.]
    runbook: drain-gpu-node

  - id: xid-48
    family: gpu_memory_error
    title: A double bit error in GPU memory, which ECC could not correct
    codes: [{ name: Xid, value: 48 }, { name: Xid, value: 140 }]
    components: [gpu-device]
    checks: [See whether Xid 63 or 64 follows in the kernel log of <node>.]
    fixes: [Drain <node> and reset the GPU. Resume <workload> from a checkpoint made before the error.]
    disconfirmations: [The GPU's aggregate count of uncorrectable errors is zero.]
    probes: [ecc-counters, kernel-log]
    runbook: drain-gpu-node

  - id: xid-63
    family: gpu_memory_error
    title: The GPU has marked a piece of its memory to be replaced by a spare
    codes: [{ name: Xid, value: 63 }]
    components: [gpu-device]
    checks: [ssh <node> nvidia-smi -q -d ROW_REMAPPER]
    fixes: [By itself it needs no action now. The spare comes into use at the GPU's next reset.]
    disconfirmations: [Xid 48 or 95 came with it. Then follow that card.]
    probes: [ecc-counters]

  - id: xid-64
    family: gpu_memory_error
    title: The GPU failed to replace a faulty piece of its memory
    codes: [{ name: Xid, value: 64 }]
    components: [gpu-device]
    checks: [ssh <node> nvidia-smi -q -d ROW_REMAPPER]
    fixes: [Drain <node> and reset the GPU. Report the failure to the vendor.]
    disconfirmations: [nvidia-smi shows no failed remapping or retirement.]
    probes: [ecc-counters, kernel-log]
    runbook: drain-gpu-node

  - id: xid-92
    family: gpu_memory_error
    title: ECC is correcting single bit errors unusually often
    codes: [{ name: Xid, value: 92 }]
    components: [gpu-device]
    checks: [ssh <node> nvidia-smi -q -d ECC]
    fixes: [Jobs can go on. Report it to the vendor if it keeps coming.]
    disconfirmations: [There are uncorrectable errors too. Then it is more than this.]
    probes: [ecc-counters]

  - id: xid-94
    family: gpu_memory_error
    title: A memory error that the GPU confined to one program
    codes: [{ name: Xid, value: 94 }]
    components: [gpu-device]
    checks: [See which process the line names.]
    fixes: [Restart <workload> alone. Reset the GPU when it is next idle.]
    disconfirmations: [Other programs on that GPU failed at the same time.]
    probes: [ecc-counters, kernel-log]

  - id: xid-95
    family: gpu_memory_error
    title: A memory error that reached several programs on the GPU
    codes: [{ name: Xid, value: 95 }]
    components: [gpu-device]
    checks: [kubectl get pods -A --field-selector spec.nodeName=<node>]
    fixes: [Drain <node> and reset the GPU before anything runs on it again.]
    disconfirmations: [The GPU has been reset since that line.]
    probes: [ecc-counters, kernel-log]
    runbook: drain-gpu-node

  - id: xid-74
    family: gpu_interconnect_error
    title: An NVLink connection has an error
    codes: [{ name: Xid, value: 74 }]
    components: [gpu-device, fabric-manager]
    checks: [ssh <node> nvidia-smi nvlink --errorcounters]
    fixes:
      - If jobs fail or it repeats on one link, drain <node> and reset its GPUs.
    disconfirmations: [The GPU at the link's other end failed first. Then this only follows from that.]
    probes: [nvlink-status, kernel-log]
    runbook: drain-gpu-node

  - id: gpu-fabric-not-ready
    family: gpu_interconnect_error
    title: The NVSwitch fabric is not set up, so CUDA cannot start
    phrases: [system not yet initialized, cudaErrorSystemNotReady]
    components: [fabric-manager, gpu-driver]
    checks: [ssh <node> nvidia-smi -q | grep -A3 Fabric]
    fixes: [Have the fabric manager running on <node> in the same version as the driver.]
    disconfirmations:
      - The node has no NVSwitch.
      - The fabric's state is Completed.

  - id: xid-119
    family: gpu_driver_error
    title: The GPU's system processor (GSP) has failed or does not answer
    codes: [{ name: Xid, value: 119 }, { name: Xid, value: 120 }]
    components: [gpu-driver]
    checks: [See whether other nodes with this driver version have it too.]
    fixes: [Drain <node> and reset the GPU. Restart the node if the reset fails.]
    disconfirmations: [Xid 79 came first. Then the GPU was already out of reach.]
    probes: [kernel-log]
    runbook: drain-gpu-node

  - id: xid-62
    family: gpu_driver_error
    title: A microcontroller inside the GPU has halted
    codes: [{ name: Xid, value: 62 }]
    components: [gpu-driver, gpu-device]
    checks: [ssh <node> nvidia-smi]
    fixes: [Drain <node> and reset the GPU.]
    disconfirmations: [The GPU has been reset since that line.]
    probes: [kernel-log]
    runbook: drain-gpu-node

  - id: xid-109
    family: gpu_driver_error
    title: The GPU timed out while it switched between programs
    codes: [{ name: Xid, value: 109 }]
    components: [gpu-driver]
    checks: [See whether it stays with one GPU or follows <workload>.]
    fixes: [Drain <node> and reset the GPU.]
    disconfirmations: [It follows one program from node to node. Then resets will not end it.]
    probes: [kernel-log]
    runbook: drain-gpu-node

  - id: xid-154
    family: gpu_driver_error
    title: The driver names the recovery that an earlier error needs
    codes: [{ name: Xid, value: 154 }]
    components: [gpu-driver]
    checks: [Find the Xid just before it in the kernel log of <node>. That is the cause.]
    fixes: [Drain <node> and take the action at the end of the line.]
    disconfirmations: [The action that it changed to is None.]
    probes: [kernel-log]

  - id: gpu-driver-mismatch
    family: gpu_driver_error
    title: The loaded kernel module and the driver's libraries are of different versions
    phrases: [Driver/library version mismatch, "NVRM: API mismatch"]
    components: [gpu-driver]
    checks: [See whether the driver's packages on <node> were upgraded since it started.]
    fixes: [Drain <node> and restart it. Keep unattended upgrades away from the driver's packages.]
    disconfirmations: [It fails only in one container. Then <image> brings driver libraries of its own.]
    probes: [driver-version]
    runbook: drain-gpu-node

  - id: gpu-driver-not-loaded
    family: gpu_driver_error
    title: The NVIDIA driver is not working on the node
    alerts: [GPUOperatorNodeDeploymentDriverFailed]
    phrases: [couldn't communicate with the NVIDIA driver]
    components: [gpu-driver]
    checks: ['ssh <node> lsmod | grep -E "nvidia|nouveau"']
    fixes:
      - Mend what the driver pod's log names. It may lack the kernel's headers or the network, or nouveau holds the GPU.
    disconfirmations:
      - The driver's pod started minutes ago and is still building the module.
      - The node has no GPU.
    probes: [driver-version, operator-pods]
    runbook: trace-gpu-stack

  - id: xid-13
    family: gpu_workload_error
    title: A program's kernel raised an exception on the GPU
    codes: [{ name: Xid, value: 13 }]
    checks: [Run <workload> under compute-sanitizer.]
    fixes:
      - Look for an index out of range or an illegal instruction in the program. The node can stay in service.
    disconfirmations: [Unrelated programs get it on this one GPU.]
    probes: [kernel-log]

  - id: xid-31
    family: gpu_workload_error
    title: A program used an address that is not mapped on the GPU
    codes: [{ name: Xid, value: 31 }]
    phrases: [an illegal memory access was encountered]
    checks: [Run <workload> with CUDA_LAUNCH_BLOCKING=1 or under compute-sanitizer.]
    fixes: [Mend the access that it points to. The node can stay in service.]
    disconfirmations: [Unrelated programs get it on this one GPU.]
    probes: [kernel-log]

  - id: xid-43
    family: gpu_workload_error
    title: The GPU stopped one program after a fault in it
    codes: [{ name: Xid, value: 43 }]
    checks: [kubectl logs -n <namespace> <pod> --previous]
    fixes: [Look for the fault in that program. The GPU needs nothing.]
    disconfirmations: [Unrelated programs get it on this one GPU.]
    probes: [kernel-log]

  - id: xid-45
    family: gpu_workload_error
    title: The driver cleared away a program's work after it was ended, or after another error
    codes: [{ name: Xid, value: 45 }]
    checks: [Look for another Xid just before it in the kernel log of <node>.]
    fixes: [Follow the card of that Xid if there is one.]
    disconfirmations: [No program was ended and no other Xid came. Then look at the fabric manager.]
    probes: [kernel-log]

  - id: gpu-out-of-memory
    family: gpu_workload_error
    title: A program ran out of memory on the GPU
    phrases: [CUDA out of memory, "CUDA error: out of memory", CUDA_ERROR_OUT_OF_MEMORY]
    checks: [ssh <node> nvidia-smi]
    fixes:
      - Make <workload> need less at once, as with smaller batches, or give it a larger GPU.
    disconfirmations: [Another process holds most of the memory.]

  - id: gpu-runtime-not-configured
    family: gpu_operator_error
    title: The container runtime has not been set up for NVIDIA's
    alerts: [GPUOperatorNodeDeploymentToolkitFailed]
    phrases: [no runtime for "nvidia" is configured, 'no runtime for \"nvidia\" is configured']
    components: [container-toolkit, gpu-driver]
    checks: [ssh <node> sudo containerd config dump | grep nvidia]
    fixes:
      - Get the driver's pod ready first. Then see that the toolkit writes the file that this runtime reads.
    disconfirmations: [The event is from the node's first minutes and has stopped.]
    probes: [operator-pods, pod-events]
    runbook: trace-gpu-stack

  - id: gpu-node-not-validated
    family: gpu_operator_error
    title: A node offers no GPUs, or cannot run CUDA
    alerts: [GPUOperatorNodeDeploymentFailed, GPUOperatorNodeDeploymentCudaFailed]
    components: [operator-validator, device-plugin]
    checks: [kubectl describe node <node> | grep nvidia.com/gpu]
    fixes: [Begin with the step at which the validator stops.]
    disconfirmations: [The driver on <node> is being upgraded.]
    probes: [operator-pods]
    runbook: trace-gpu-stack

  - id: gpu-operator-not-reconciling
    family: gpu_operator_error
    title: The operator has long failed to bring the cluster to its policy
    alerts: [GPUOperatorReconciliationFailed]
    components: [gpu-operator, node-feature-discovery]
    checks: [kubectl describe clusterpolicy, kubectl get daemonsets -n gpu-operator]
    fixes: [Follow the first daemon set that is not ready to its node.]
    disconfirmations: [The policy's state is ready by now.]
    runbook: trace-gpu-stack

  - id: gpu-operator-crio-init
    family: gpu_operator_error
    title: Under CRI-O, the operator's pods fail in Init while the driver is being installed
    codes:
      - { name: nvidia, value: "Init:RunContainerError" }
      - { name: nvidia, value: "Init:CreateContainerError" }
    affects_versions: { gpu-operator: 25.10.0 }
    fixed_in: { gpu-operator: 25.10.1 }
    components: [gpu-operator, gpu-driver]
    checks: [helm list -n gpu-operator, kubectl get node <node> -o wide]
    fixes: [Wait until the driver is installed. The pods then recover by themselves.]
    disconfirmations:
      - The runtime is not CRI-O.
      - The operator is of another version.
      - The driver's pod is ready.
    probes: [operator-pods]

  - id: gpu-none-allocatable
    family: gpu_scheduling_error
    title: No node has as many free GPUs as the pod asks for
    phrases: [Insufficient nvidia.com/gpu]
    components: [device-plugin]
    checks: [kubectl describe nodes | grep nvidia.com/gpu]
    fixes:
      - If nodes offer fewer GPUs than they have, look for an Xid in the device plugin's log. Otherwise wait, or ask for fewer.
    disconfirmations: [The pod has been scheduled since.]
    probes: [pod-events]
