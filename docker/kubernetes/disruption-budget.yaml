apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ird
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: ird
