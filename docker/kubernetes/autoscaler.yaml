apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: ird
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: ird}
  minReplicas: 2
  # Each holds up to 9 connections. With a rollout's extra pods, these fit PostgreSQL's default of 100.
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
