# Prometheus's alert rules for Gale. They expect the scrape job to be named "gale".
# See docs/guides/monitor.md.
groups:
  - name: gale-cluster
    rules:
      - alert: GaleServerDown
        expr: up{job="gale"} == 0 or absent(up{job="gale"})
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Gale's server gives no metrics, so no other alert can fire.

      - alert: GaleJobManagerDown
        expr: gale_cluster_leader == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No JobManager answers, so the health of every topology is unknown.

      - alert: GaleNoTaskManagers
        expr: gale_cluster_task_managers == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The cluster has no TaskManager, so no topology runs.

      - alert: GaleSlotsNearlyFull
        expr: gale_cluster_slots_free / gale_cluster_slots < 0.05
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Under 5% of the slots are free.

      - alert: GaleMemoryNearlyFull
        expr: gale_cluster_workers_memory_bytes / (gale_cluster_memory_bytes > 0) > 0.8
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Workers take over 80% of the machines' memory.

  - name: gale-topologies
    rules:
      # One alert for all ways of being down, so that a change from one to another neither resolves
      # it nor starts its wait anew. An outage of the cluster has its own.
      - alert: GaleTopologyDown
        expr: >-
          gale_topology_up == 0
          unless on (job, instance) (gale_cluster_leader == 0 or gale_cluster_task_managers == 0)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $labels.topology }} is
            {{ with printf "gale_topology_health{instance=%q,topology=%q} == 1" $labels.instance $labels.topology | query -}}
            {{ . | first | label "state" }}{{ else }}down{{ end }}. 'gale list' says why.

      - alert: GaleTuplesFailing
        expr: gale_topology_health{state="failing-tuples"} == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The tuples of {{ $labels.topology }} fail or time out. 'gale list' says where.

      - alert: GaleTopologyBackedUp
        expr: gale_topology_health{state="backed-up"} == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.topology }} cannot keep up. 'gale profile' says what to change."

      - alert: GaleTopologyNotStarting
        expr: gale_topology_health{state="starting"} == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.topology }} has been starting for 15 minutes."

      - alert: GaleTopologyRestarting
        expr: increase(gale_topology_restarts_total[30m]) > 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.topology }} has restarted more than three times in 30 minutes."

      # An executor restarts by itself, and between crashes that are minutes apart it is healthy.
      - alert: GaleComponentCrashing
        expr: >-
          increase(gale_crashes_total{component!="__system"}[30m]) > 3
          unless on (job, instance, topology) gale_topology_up == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.topology }}'s {{ $labels.component }} has crashed more than three times in 30 minutes."

      - alert: GaleTopologyUnwatched
        expr: gale_topology_health{state="unknown"} == 1 and on (job, instance, topology) gale_topology_up == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: An earlier release started {{ $labels.topology }}, so its health is unknown. Rebalance it.

      - alert: GaleCheckpointOld
        expr: gale_topology_checkpoint_age_seconds > 900 and on (job, instance, topology) gale_topology_up == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.topology }} has completed no checkpoint for 15 minutes, and its acks wait."

  - name: gale-kafka
    rules:
      - alert: GaleKafkaDown
        expr: gale_kafka_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The brokers of {{ $labels.topology }}'s spout {{ $labels.component }} do not answer.

      - alert: GaleKafkaSlow
        expr: gale_kafka_response_seconds > 5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The brokers of {{ $labels.topology }}'s spout {{ $labels.component }} answer slowly.

      - alert: GaleKafkaLagGrowing
        expr: >-
          sum without (topic, partition) (gale_kafka_lag) > 1000
          and sum without (topic, partition) (deriv(gale_kafka_lag[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.topology }}'s spout {{ $labels.component }} falls further behind Kafka."
