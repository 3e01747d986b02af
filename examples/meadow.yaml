# Two terrains that yard.yaml never had lie across the way. Only the designer knows that gravel is
# harmless and lava is not.
grid:
  map: |
    ....,,.....~~...
    ....::..,..~~.,.
    .,..::.,,,.~~...
    .,,.::..,..~~...
    .S..::.....~~.G.
    ....::..,..~~...
    ..,.::.,,.......
    .,,.::........,.
    ....::...,,..,,.
  terrains:
    ".": dirt
    ",": grass
    ":": gravel
    "~": lava
    "S": {features: dirt, start: true}
    "G": {features: target, goal: true}
