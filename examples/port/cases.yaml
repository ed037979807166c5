cases:
  - {name: short, args: {x: [1, 2, 7]}}
  - {name: holes, args: {x: [1, null, 4], na.rm: true}}
  - {name: real, args: {x: {file: ../iris.csv, column: Petal.Width}}}
