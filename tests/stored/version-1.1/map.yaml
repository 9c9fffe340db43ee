image: map.pgm
mode: trinary
resolution: 0.05
origin: [-1.5, 2.0, 0.25]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
mazefast:
  shape: [2, 3]
  start: [1, 0]
  goal: [0, 2]
