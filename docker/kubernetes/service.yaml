# Headless, so that the name resolves to every ready replica and clients spread their calls over
# them. A cluster IP would pin each client's one HTTP/2 connection to one replica.
apiVersion: v1
kind: Service
metadata:
  name: ird
spec:
  clusterIP: None
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
