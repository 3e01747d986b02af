# shellcheck shell=bash
# Run demo and test on the last commit with conda-forge's compiler and libraries. It needs micromamba.
clone=build-forge
[[ -d $clone/.git ]] || git init --quiet "$clone"
git -C "$clone" fetch --quiet "$PWD" HEAD
git -C "$clone" checkout --quiet --force FETCH_HEAD
IRD_CONDA=1 "$clone/dev" demo
IRD_CONDA=1 "$clone/dev" test
