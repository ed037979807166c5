version: 1
source:
  system: IRootLab
  version: '0.17.8.22-d'
  runtime: GNU Octave 7.3.0
  platform: x86_64-pc-linux-gnu
  date: '2027-01-04'
  data: Generated; the smallest case of each kind of difference that live runs found.
cases:
- name: infgain-all-negative
  call: fsgt_infgain.test
  args:
    X:
    - [1.0]
    - [2.0]
    - [3.0]
    classes: [-1, -1, -1]
  departure: unchecked-classes
  original:
    grades: [.nan]
    idx: 1
    threshold: 1.5
  raises: every class is negative
  expect_from: the rule on bad input
