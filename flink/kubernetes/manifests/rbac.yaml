# The accounts that Gale needs in one namespace: kubectl apply -n NAMESPACE -f rbac.yaml

# Whoever runs gale or its server. Bind people to this Role too.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: gale-client
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: gale-client
rules:
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [create, delete, get, list]
  - apiGroups: [""]
    resources: [services]
    verbs: [create, get]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [create, deletecollection, get]
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  # The forward is a WebSocket, which needs get, and since Kubernetes 1.35 create too.
  - apiGroups: [""]
    resources: [pods/portforward]
    verbs: [create, get]
  # For clusters that check who may name an owner, such as OpenShift.
  - apiGroups: [apps]
    resources: [deployments/finalizers]
    verbs: [update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: gale-client
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: gale-client}
subjects:
  - {kind: ServiceAccount, name: gale-client}
---
# A JobManager starts its workers' pods, keeps what its successor needs in ConfigMaps, and deletes
# its own Deployment when the topology is killed.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: gale-jobmanager
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: gale-jobmanager
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, delete, list, watch]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [create, delete, get, list, patch, update, watch]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [delete, get]
  - apiGroups: [apps]
    resources: [deployments/finalizers]
    verbs: [update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: gale-jobmanager
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: gale-jobmanager}
subjects:
  - {kind: ServiceAccount, name: gale-jobmanager}
---
# A worker's pod runs the topology's code. It only looks up which JobManager leads.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: gale-taskmanager
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: gale-taskmanager
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: gale-taskmanager
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: gale-taskmanager}
subjects:
  - {kind: ServiceAccount, name: gale-taskmanager}
