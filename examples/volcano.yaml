# The world that the robot is sent to. A reward written for yard.yaml says nothing about lava.
grid:
  map: |
    .,,..~~~~...,,,.
    ,,,...~~~~...,,.
    .,....~~~~~.....
    .....~~~~~~~....
    .S..~~~~~~~~..G.
    ..,..~~~~~~.....
    .,,,...~~~...,,.
    ..,,........,,,,
    ......,,,....,,.
  terrains:
    ".": dirt
    ",": grass
    "~": lava
    "S": {features: dirt, start: true}
    "G": {features: target, goal: true}
