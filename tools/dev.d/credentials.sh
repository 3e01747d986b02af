# shellcheck shell=bash
# Make certificates and tokens: ./dev credentials FOLDER [HOST...]
need credentials
tools/credentials.sh "$@"
