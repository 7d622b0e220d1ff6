# Version 1 of the study file, with every section. Later versions must give these points the same
# names and seeds.
format: candy-study
version: 1

lattices: 1e2
steps: 8
times: [2, 4, 8]
seed: 7

points:
  - {dim: 1}
  - command: box
    size: 12x8
    boundary: open
    avalanches: yes

grid:
  kappa: {from: 2, to: 3}

segment:
  from: [0.5, 0.5, 0]
  to: 1/3, 1/3, 1/3
  s: [0, 1/4]
