apiVersion: apps/v1
kind: Deployment
metadata:
  name: ird
spec:
  # The autoscaler owns `replicas`.
  # Longer than DNS answers are cached, so that clients know a new replica before an old one goes.
  minReadySeconds: 60
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      automountServiceAccountToken: false
      # Its variables, such as IRD_SERVICE_HOST, have no place among the server's own.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: ird
      containers:
        - name: server
          image: ird-server
          args:
            - --threads=2
            - --tls-cert=/etc/ird/server.pem
            - --tls-key=/etc/ird/server.key
            - --robot-tokens=/etc/ird/robot.token
            - --designer-tokens=/etc/ird/designer.token
            # The kubelet's gRPC probes speak no TLS. This port answers nothing but health checks.
            - --health-listen=0.0.0.0:50052
            - --metrics-listen=0.0.0.0:9090
            # Clients look the replicas up again when a connection ends, and so find new ones.
            - --max-connection-age=300
            # Time to leave the DNS, then time to finish calls: together under the grace period.
            - --drain-delay=10
            - --drain-timeout=30
          env:
            - name: IRD_STORE
              valueFrom:
                secretKeyRef:
                  name: ird-store
                  key: uri
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: health, containerPort: 50052}
            - {name: metrics, containerPort: 9090}
          startupProbe:
            grpc: {port: 50052}
            periodSeconds: 2
            failureThreshold: 30
          readinessProbe:
            grpc: {port: 50052}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            grpc: {port: 50052}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          # The server sizes its memory budget by the limit. A CPU limit would throttle control steps, so
          # there is none, and --threads matches the request.
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: credentials, mountPath: /etc/ird, readOnly: true}
      volumes:
        - name: credentials
          secret:
            secretName: ird-credentials
            defaultMode: 0440
