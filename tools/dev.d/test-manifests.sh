# shellcheck shell=bash
# Apply the Kubernetes manifests to a real API server on loopback, which has no nodes. It needs micromamba.
need credentials
prefix=$PWD/build-kubernetes
[[ -x $prefix/bin/kube-apiserver ]] ||
  micromamba create -qy -p "$prefix" -c conda-forge kubernetes-server kubernetes-client etcd
PATH=$prefix/bin:$PATH
scratch=$(mktemp -d)
trap '{ jobs -p | xargs -r kill -KILL; wait; } 2>/dev/null; rm -rf "$scratch"' EXIT

token=$(openssl rand -hex 16)
echo "$token,test,test,system:masters" >"$scratch/tokens"
openssl genrsa -out "$scratch/accounts.key" 2048
etcd --data-dir "$scratch/etcd" --listen-client-urls http://127.0.0.1:23790 --advertise-client-urls http://127.0.0.1:23790 \
  --listen-peer-urls http://127.0.0.1:23800 &>"$scratch/log" &
kube-apiserver --etcd-servers http://127.0.0.1:23790 --bind-address 127.0.0.1 --advertise-address 127.0.0.1 \
  --endpoint-reconciler-type none --secure-port 26443 --cert-dir "$scratch" --token-auth-file "$scratch/tokens" \
  --service-cluster-ip-range 10.0.0.0/24 --service-account-issuer ird --service-account-key-file "$scratch/accounts.key" \
  --service-account-signing-key-file "$scratch/accounts.key" &>>"$scratch/log" &
ask() {
  kubectl --kubeconfig /dev/null --cache-dir "$scratch/cache" --server https://127.0.0.1:26443 \
    --certificate-authority "$scratch/apiserver.crt" --token "$token" "$@"
}
for _ in {1..60}; do
  ask get namespace default &>/dev/null && break
  sleep 1
done
ask version || { tail "$scratch/log" && exit 1; }

ask label namespace default pod-security.kubernetes.io/warn=restricted
ask apply --kustomize docker/kubernetes --validate=strict --warnings-as-errors
