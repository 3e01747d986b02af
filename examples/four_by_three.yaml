# The 4 x 3 world of Russell and Norvig's "Artificial Intelligence: A Modern Approach", chapter 17.
# Their reward is step=-0.04,win=1,loss=-1.
grid:
  map: |
    ...W
    .#.L
    ....
  terrains:
    ".": step
    "#": {blocked: true}
    W: {features: win, terminal: true, goal: true}
    L: {features: loss, terminal: true}
  start: {x: 0, y: 2}
  slip: 0.2
