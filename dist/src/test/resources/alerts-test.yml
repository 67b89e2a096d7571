# For 'promtool test rules'. Each case lists all that fires, so a false alarm fails it too.
rule_files: [../../main/monitoring/alerts.yml]
evaluation_interval: 1m
tests:
  - name: a topology that goes from one way of being down to another stays one alert
    interval: 1m
    input_series:
      - {series: 'up{job="gale"}', values: 1x10}
      - {series: 'gale_topology_up{instance="a",topology="orders"}', values: 1 0 0 0 0 1}
      - {series: 'gale_topology_health{instance="a",topology="orders",state="crash-looping"}', values: 0 1 1 0 0 0}
      - {series: 'gale_topology_health{instance="a",topology="orders",state="stuck"}', values: 0 0 0 1 1 0}
      - {series: 'gale_topology_up{instance="a",topology="restarted"}', values: 1 0 1 0 1 1}
    alert_rule_test:
      - {alertname: GaleTopologyDown, eval_time: 2m}
      - alertname: GaleTopologyDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a, topology: orders}
            exp_annotations: {summary: "orders is stuck. 'gale list' says why."}
      - {alertname: GaleTopologyDown, eval_time: 5m}

  - name: an outage of a cluster is one alert, and hides nothing on another cluster
    interval: 1m
    input_series:
      - {series: 'up{job="gale"}', values: 1x10}
      - {series: 'gale_cluster_leader{instance="a"}', values: 0x10}
      - {series: 'gale_topology_up{instance="a",topology="orders"}', values: 0x10}
      - {series: 'gale_cluster_task_managers{instance="b"}', values: 0x10}
      - {series: 'gale_cluster_memory_bytes{instance="b"}', values: 0x10}
      - {series: 'gale_topology_up{instance="b",topology="orders"}', values: 0x10}
      - {series: 'gale_cluster_leader{instance="c"}', values: 1x10}
      - {series: 'gale_topology_up{instance="c",topology="orders"}', values: 0x10}
    promql_expr_test:
      - expr: &firing count by (alertname, instance, topology) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="GaleJobManagerDown",instance="a"}', value: 1}
          - {labels: '{alertname="GaleNoTaskManagers",instance="b"}', value: 1}
          - {labels: '{alertname="GaleTopologyDown",instance="c",topology="orders"}', value: 1}

  - name: a server that is down, or that nobody scrapes, is an alert
    interval: 1m
    input_series:
      - {series: 'up{job="gale",instance="a"}', values: 0 0 0 stale}
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples: [{labels: '{alertname="GaleServerDown",instance="a"}', value: 1}]
      - expr: *firing
        eval_time: 10m
        exp_samples: [{labels: '{alertname="GaleServerDown"}', value: 1}]

  - name: a slow broker is not a dead one, and a lag that shrinks is no alert
    interval: 1m
    input_series:
      - {series: 'up{job="gale"}', values: 1x30}
      - {series: 'gale_kafka_up{topology="slow"}', values: 1x30}
      - {series: 'gale_kafka_response_seconds{topology="slow"}', values: 20x30}
      - {series: 'gale_kafka_up{topology="dead"}', values: 0x30}
      - {series: 'gale_kafka_lag{topology="behind",partition="0"}', values: 600+50x30}
      - {series: 'gale_kafka_lag{topology="behind",partition="1"}', values: 600+50x30}
      - {series: 'gale_kafka_lag{topology="catching-up",partition="0"}', values: 90000-500x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="GaleKafkaSlow",topology="slow"}', value: 1}
          - {labels: '{alertname="GaleKafkaDown",topology="dead"}', value: 1}
          - {labels: '{alertname="GaleKafkaLagGrowing",topology="behind"}', value: 1}

  - name: lesser trouble is an alert once it lasts
    interval: 1m
    input_series:
      - {series: 'up{job="gale"}', values: 1x30}
      - {series: 'gale_topology_health{topology="failing",state="failing-tuples"}', values: 1x30}
      - {series: 'gale_topology_health{topology="slow",state="backed-up"}', values: 1x30}
      - {series: 'gale_topology_health{topology="burst",state="backed-up"}', values: 0x10 1x20}
      - {series: 'gale_topology_health{topology="restoring",state="starting"}', values: 1x30}
      - {series: 'gale_topology_health{topology="quiet",state="idle"}', values: 1x30}
      - {series: 'gale_topology_restarts_total{topology="shaky"}', values: 0x10 1+1x20}
      - {series: 'gale_topology_restarts_total{topology="quiet"}', values: 0x10 1x20}
      - {series: 'gale_crashes_total{topology="flaky",component="store"}', values: 0x5 1+1x25}
      - {series: 'gale_crashes_total{topology="shaky",component="__system"}', values: 0x10 1+1x20}
      - {series: 'gale_topology_health{topology="old",state="unknown"}', values: 1x30}
      - {series: 'gale_topology_up{topology="old"}', values: 1x30}
      - {series: 'gale_topology_up{topology="slow"}', values: 1x30}
      - {series: 'gale_topology_checkpoint_age_seconds{topology="slow"}', values: 600+60x30}
      - {series: gale_cluster_slots, values: 256x30}
      - {series: gale_cluster_slots_free, values: 3x30}
      - {series: gale_cluster_memory_bytes, values: 100x30}
      - {series: gale_cluster_workers_memory_bytes, values: 90x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="GaleTuplesFailing",topology="failing"}', value: 1}
          - {labels: '{alertname="GaleTopologyBackedUp",topology="slow"}', value: 1}
          - {labels: '{alertname="GaleCheckpointOld",topology="slow"}', value: 1}
          - {labels: '{alertname="GaleTopologyNotStarting",topology="restoring"}', value: 1}
          - {labels: '{alertname="GaleTopologyRestarting",topology="shaky"}', value: 1}
          - {labels: '{alertname="GaleComponentCrashing",topology="flaky"}', value: 1}
          - {labels: '{alertname="GaleTopologyUnwatched",topology="old"}', value: 1}
          - {labels: '{alertname="GaleSlotsNearlyFull"}', value: 1}
          - {labels: '{alertname="GaleMemoryNearlyFull"}', value: 1}
