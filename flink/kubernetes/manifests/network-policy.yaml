# Lets only Gale's pods of the same namespace connect to Gale's pods:
#   kubectl apply -n NAMESPACE -f network-policy.yaml
# Their own connections are not limited. Gale's port forward does not pass the pod network.
# Policies add up, so allow a metrics scraper or a spout's own port in one of your own.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gale
spec:
  podSelector:
    matchExpressions:
      - {key: gale-launch, operator: Exists}
  policyTypes: [Ingress]
  ingress:
    # Every port, as TaskManagers pick the one for tuples when they start.
    - from:
        - podSelector:
            matchExpressions:
              - {key: gale-launch, operator: Exists}
