# Replicas on one PostgreSQL. They need the secrets `ird-store` and `ird-credentials`: see
# docs/hosting.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs:
      app.kubernetes.io/name: ird
    includeSelectors: true
resources:
  - deployment.yaml
  - service.yaml
  - autoscaler.yaml
  - disruption-budget.yaml
images:
  - name: ird-server
    newTag: 0.1.0
