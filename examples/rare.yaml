# The atlas's cases in which survival is rare or slow to end, with more lattices.
#   candy sweep examples/rare.yaml --out rare
command: spread
lattices: 50000
steps: 16384
escape: 2048
points:
  - {dim: 2, kappa: 2, colours: 5}
  - {dim: 3, kappa: 2, colours: 8}
  - {dim: 3, kappa: 4, colours: 2}
