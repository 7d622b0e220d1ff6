# The ring: d = 2, kappa = 3 and a third colour of weight e = 0.04 s, across its threshold.
#   candy sweep examples/ring.yaml --out ring
command: spread
dim: 2
kappa: 3
lattices: 10000
steps: 4096
escape: 8192
segment:
  from: [0.5, 0.5, 0]
  to: [0.48, 0.48, 0.04]
  s: [0, 0.1, 0.2, 0.3, 0.35, 0.4, 0.425, 0.45, 0.475, 0.5, 0.6]
