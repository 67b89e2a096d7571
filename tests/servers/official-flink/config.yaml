jobmanager.rpc.address: 127.0.0.1
jobmanager.bind-host: 127.0.0.1
rest.address: 127.0.0.1
rest.bind-address: 127.0.0.1
taskmanager.host: 127.0.0.1
taskmanager.bind-host: 127.0.0.1

taskmanager.numberOfTaskSlots: 12
taskmanager.load-balance.mode: SLOTS
taskmanager.cpu.cores: 1
taskmanager.memory.task.heap.size: 896m
taskmanager.memory.task.off-heap.size: 0
taskmanager.memory.framework.heap.size: 128m
taskmanager.memory.framework.off-heap.size: 128m
taskmanager.memory.network.min: 256m
taskmanager.memory.network.max: 256m
taskmanager.memory.managed.size: 64m
taskmanager.memory.jvm-metaspace.size: 256m
taskmanager.memory.jvm-overhead.min: 192m
taskmanager.memory.jvm-overhead.max: 192m

execution.checkpointing.interval: 500 ms
heartbeat.interval: 1 s
web.refresh-interval: 500 ms
metrics.fetcher.update-interval: 500 ms
cluster.registration.error-delay: 1 s
high-availability.type: zookeeper
high-availability.zookeeper.client.session-timeout: 12 s
high-availability.zookeeper.client.tolerate-suspended-connections: true

# Workers inherit it. They end before the optimizing compiler pays.
env.java.opts.taskmanager: -XX:TieredStopAtLevel=1
