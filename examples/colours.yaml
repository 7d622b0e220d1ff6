# How does the reaction depend on the number of colours? Six points, a second in all.
lattices: 1000
steps: 64

grid:
  kappa: [2, 3]
  colours: {from: 2, to: 4}
