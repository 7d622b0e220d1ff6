# The ring: d = 2, kappa = 3 and a third colour of weight e = 0.04 s, across its threshold.
#   candy sweep examples/ring.yaml --out ring
command: spread
dim: 2
kappa: 3
lattices: 1000
steps: 1024
segment:
  from: [0.5, 0.5, 0]
  to: [0.48, 0.48, 0.04]
  s: [0.25, 0.4, 0.45, 0.5, 0.6]
