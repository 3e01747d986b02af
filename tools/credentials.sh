#!/usr/bin/env bash
# Makes a certificate authority, a certificate for the server, and a certificate and a token for
# each role. What the folder already holds is kept, so delete a file to have it made again.
set -euo pipefail

if (($# == 0)) || [[ $1 == -* ]]; then
  echo "usage: credentials FOLDER [HOST...]"
  echo "Each HOST is a name or an IP address by which clients will reach the server."
  [[ ${1:-} =~ ^(-h|--help)$ ]] && exit 0
  exit 2
fi
folder=$1
shift

names=
for host in localhost 127.0.0.1 ::1 "$@"; do
  if [[ $host =~ ^[0-9.]+$ || $host =~ ^[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*$ ]]; then
    names+=",IP:$host"
  elif [[ $host =~ ^[A-Za-z0-9*][A-Za-z0-9._-]*$ ]]; then
    names+=",DNS:$host"
  else
    printf '%q must be a host name or an IP address, with no port\n' "$host" >&2
    exit 2
  fi
done

umask 077
mkdir -p -- "$folder"
cd -- "$folder"

# certify NAME SUBJECT DAYS OPENSSL_OPTION...
certify() {
  local name=$1 subject=$2 days=$3 said
  shift 3
  if [[ -e $name.pem ]]; then
    echo "Kept $name.pem as it was."
    return
  fi
  [[ -e $name.key ]] || openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out "$name.key"
  # The empty configuration keeps the system's from marking every certificate as an authority.
  said=$(openssl req -config /dev/null -x509 -new -key "$name.key" -subj "$subject" -days "$days" \
    -out "$name.pem" "$@" 2>&1) || { echo "$said" >&2 && exit 1; }
}

signed=(-CA ca.pem -CAkey ca.key -addext "basicConstraints=critical,CA:FALSE")
certify ca "/CN=ird authority" 3650 -addext "basicConstraints=critical,CA:TRUE" \
  -addext "keyUsage=critical,keyCertSign"
certify server /CN=ird-server 825 "${signed[@]}" -addext extendedKeyUsage=serverAuth \
  -addext "subjectAltName=${names#,}"
for role in robot designer; do
  certify $role "/OU=$role/CN=$role" 825 "${signed[@]}" -addext extendedKeyUsage=clientAuth
  [[ -e $role.token ]] || openssl rand -hex -out $role.token 32
done

printf 'Serve with:  ird-server --credentials=%q\n' "$folder"
printf 'Call with:   ird mdp list --ca-file=%q --token-file=%q\n' "$folder/ca.pem" "$folder/designer.token"
