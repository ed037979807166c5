version: 1
source:
  system: IRootLab
  version: '0.17.8.22-d'
  runtime: GNU Octave 7.3.0
  platform: x86_64-pc-linux-gnu
  date: '2027-01-04'
  stand_ins: RandStream, randperm and crossvalind (every case with an sgs or a rater) and sgolay (every case with pre_diff_sg)
    are ported's stand-ins for MATLAB's, and fcon_pca's loadings were given the port's signs. No value here comes from MATLAB.
  data: Generated; small cases of what live runs and edge cases showed.
cases:
- name: decider-axis
  call: irootlab.blocks
  args:
    blocks:
    - block: decider
      settings: {}
    use:
      X:
      - [1.0, 2, 4]
      - [2, 1, 0.5]
      - [3, 3, 3]
      classes: [0, 1, 0]
      classlabels: [a|x, b]
      fea_x: [1700.0, 1650.0, 1600.0]
      groupcodes: [g, h, g]
  expect:
    X:
    - [4.0]
    - [2.0]
    - [3.0]
    classes: [2, 0, 0]
    classlabels: [a|x, b]
    groupcodes: [g, h, g]
    fea_x: [1.0]
    obsnames: null
- name: vote-keeps-the-axis
  call: irootlab.blocks
  args:
    blocks:
    - block: grag_classes_vote
      settings: {}
    use:
      X:
      - [1.0, 2, 4]
      - [2, 1, 0.5]
      - [3, 3, 3]
      classes: [0, 1, 0]
      classlabels: [a|x, b]
      fea_x: [1700.0, 1650.0, 1600.0]
      groupcodes: [g, h, g]
  expect:
    X:
    - [1.0]
    - [1.0]
    classes: [0, 1]
    classlabels: [a|x, b]
    groupcodes: [g, h]
    fea_x: [1700.0, 1650.0, 1600.0]
    obsnames: null
- name: hierarchy-zero-among-levels
  call: irootlab.blocks
  args:
    blocks:
    - block: data_select_hierarchy
      settings:
        hierarchy: [0, 1]
    use:
      X:
      - [1.0, 2, 4]
      - [2, 1, 0.5]
      - [3, 3, 3]
      classes: [0, 1, 0]
      classlabels: [a|x, b]
      fea_x: [1700.0, 1650.0, 1600.0]
      groupcodes: [g, h, g]
  expect:
    X:
    - [1.0, 2.0, 4.0]
    - [2.0, 1.0, 0.5]
    - [3.0, 3.0, 3.0]
    classes: [0, 1, 0]
    classlabels: [a, b]
    groupcodes: [g, h, g]
    fea_x: [1700.0, 1650.0, 1600.0]
    obsnames: null
- name: rubber-nan
  call: irootlab.blocks
  args:
    blocks:
    - block: pre_bc_rubber
      settings: {flag_trim: 0}
    use:
      X:
      - [.nan, 1, 4, 3, 9, 2]
      - [1, 2, 4, 3, 9, .nan]
      - [5, .nan, .nan, 1, 9, 2]
      - [5, 1, .nan, 0.5, .nan, 7]
  expect:
    X:
    - [.nan, .nan, .nan, .nan, .nan, 0.0]
    - [0.0, .nan, .nan, .nan, .nan, .nan]
    - [0.0, .nan, .nan, 0.0, 7.5, 0.0]
    - [0.0, 0.0, .nan, 0.0, .nan, 0.0]
    classes: null
    classlabels: null
    groupcodes: null
    fea_x: null
    obsnames: null
- name: rubber-one-column
  call: irootlab.blocks
  args:
    blocks:
    - block: pre_bc_rubber
      settings: {flag_trim: 0}
    use:
      X:
      - [1.0]
      - [3.0]
  expect:
    X:
    - [0.0]
    - [0.0]
    classes: null
    classlabels: null
    groupcodes: null
    fea_x: null
    obsnames: null
- name: norm-max-skips-nan
  call: irootlab.blocks
  args:
    blocks:
    - block: pre_norm
      settings: {types: v}
    use:
      X:
      - [1.0, .nan, 4]
      - [2, 1, 0.5]
  expect:
    X:
    - [0.25, .nan, 1.0]
    - [1.0, 0.5, 0.25]
    classes: null
    classlabels: null
    groupcodes: null
    fea_x: null
    obsnames: null
- name: log-nothing-tested
  call: irootlab.estlog
  args:
    log:
      block: estlog_classxclass
      settings:
        testlabels: [a, b]
        estlabels: [a, b]
    est:
    - X:
      - [1.0]
      classes: [0]
      classlabels: [a]
    ds_test:
    - X:
      - [1.0]
      classes: [0]
      classlabels: [c]
  expect:
    testlabels: [a, b]
    estlabels: [a, b]
    hits:
    - - [0, 0, 0]
      - [0, 0, 0]
    sum:
    - [0, 0, 0]
    - [0, 0, 0]
    shares:
    - [0.0, 0.0, 0.0]
    - [0.0, 0.0, 0.0]
    mean:
    - [0.0, 0.0, 0.0]
    - [0.0, 0.0, 0.0]
    mean_of_all:
    - [0.0, 0.0, 0.0]
    - [0.0, 0.0, 0.0]
    std:
    - [.nan, .nan, .nan]
    - [.nan, .nan, .nan]
    rate: .nan
    rates: [0.0]
