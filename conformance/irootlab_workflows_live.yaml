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
- name: std-of-a-constant-that-rounds
  call: irootlab.blocks
  args:
    blocks:
    - block: pre_norm_std
      settings: {}
    use:
      X:
      - [1, 0.1, 5]
      - [2, 0.1, 3]
      - [4, 0.1, 9]
      classes: [0, 1, 1]
      classlabels: [a, b]
      fea_x: [1700, 1650, 1600]
  expect:
    X:
    - [-1.0690449676496978, -1.0, -0.2672612419124245]
    - [-0.2672612419124245, -1.0, -1.0690449676496978]
    - [1.3363062095621219, -1.0, 1.3363062095621219]
    classes: [0, 1, 1]
    classlabels: [a, b]
    groupcodes: null
    fea_x: [1700.0, 1650.0, 1600.0]
    obsnames: null
- name: std-trained-on-nan
  call: irootlab.blocks
  args:
    blocks:
    - block: pre_std
      settings: {}
    use:
      X:
      - [1, 0.1, 5]
      - [2, 0.1, 3]
      - [4, 0.1, 9]
      classes: [0, 1, 1]
      classlabels: [a, b]
      fea_x: [1700, 1650, 1600]
    train:
      X:
      - [.nan, 1, 5]
      - [2, .inf, 3]
      - [4, 2, 9]
      classes: [0, 1, 1]
      classlabels: [a, b]
      fea_x: [1700, 1650, 1600]
  expect:
    X:
    - [.nan, .nan, -0.2672612419124245]
    - [.nan, .nan, -1.0690449676496978]
    - [.nan, .nan, 1.3363062095621219]
    classes: [0, 1, 1]
    classlabels: [a, b]
    groupcodes: null
    fea_x: [1700.0, 1650.0, 1600.0]
    obsnames: null
    means: [.nan, .inf, 5.666666666666667]
    stds: [.nan, .nan, 2.494438257849294]
- name: meanc-trained-on-nan
  call: irootlab.blocks
  args:
    blocks:
    - block: pre_meanc
      settings: {}
    use:
      X:
      - [1, 0.1, 5]
      - [2, 0.1, 3]
      - [4, 0.1, 9]
      classes: [0, 1, 1]
      classlabels: [a, b]
      fea_x: [1700, 1650, 1600]
    train:
      X:
      - [.nan, 1, 5]
      - [2, .inf, 3]
      - [4, 2, 9]
      classes: [0, 1, 1]
      classlabels: [a, b]
      fea_x: [1700, 1650, 1600]
  expect:
    X:
    - [.nan, -.inf, -0.666666666666667]
    - [.nan, -.inf, -2.666666666666667]
    - [.nan, -.inf, 3.333333333333333]
    classes: [0, 1, 1]
    classlabels: [a, b]
    groupcodes: null
    fea_x: [1700.0, 1650.0, 1600.0]
    obsnames: null
    means: [.nan, .inf, 5.666666666666667]
- name: rows-by-a-short-mask
  call: irootlab.blocks
  args:
    blocks:
    - block: map_rows
      settings:
        idxs: [false, true]
    use:
      X:
      - [1, 0.1, 5]
      - [2, 0.1, 3]
      - [4, 0.1, 9]
      classes: [0, 1, 1]
      classlabels: [a, b]
      fea_x: [1700, 1650, 1600]
  expect:
    X:
    - [2.0, 0.1, 3.0]
    classes: [0]
    classlabels: [b]
    groupcodes: null
    fea_x: [1700.0, 1650.0, 1600.0]
    obsnames: null
- name: columns-by-a-long-mask
  call: irootlab.blocks
  args:
    blocks:
    - block: select_features
      settings:
        idxs: [true, false, true, false]
    use:
      X:
      - [1, 0.1, 5]
      - [2, 0.1, 3]
      - [4, 0.1, 9]
      classes: [0, 1, 1]
      classlabels: [a, b]
      fea_x: [1700, 1650, 1600]
  expect:
    X:
    - [1.0, 5.0]
    - [2.0, 3.0]
    - [4.0, 9.0]
    classes: [0, 1, 1]
    classlabels: [a, b]
    groupcodes: null
    fea_x: [1700.0, 1600.0]
    obsnames: null
- name: range-from-infinity
  call: irootlab.blocks
  args:
    blocks:
    - block: fsel
      settings:
        v: [.inf, 1640]
        v_type: rx
    use:
      X:
      - [1, 0.1, 5]
      - [2, 0.1, 3]
      - [4, 0.1, 9]
      classes: [0, 1, 1]
      classlabels: [a, b]
      fea_x: [1700, 1650, 1600]
  expect:
    X:
    - [1.0, 0.1]
    - [2.0, 0.1]
    - [4.0, 0.1]
    classes: [0, 1, 1]
    classlabels: [a, b]
    groupcodes: null
    fea_x: [1700.0, 1650.0]
    obsnames: null
- name: pca-negative-count
  call: irootlab.blocks
  args:
    blocks:
    - block: fcon_pca
      settings: {no_factors: -1}
    use:
      X:
      - [1, 0.1, 5]
      - [2, 0.1, 3]
      - [4, 0.1, 9]
      classes: [0, 1, 1]
      classlabels: [a, b]
      fea_x: [1700, 1650, 1600]
    train:
      X:
      - [1, 2, 5]
      - [2, 7, 3]
      - [4, 1, 9]
      - [0, 3, 1]
      - [5, 5, 2]
      classes: [0, 1, 1, 0, 0]
      classlabels: [a, b]
      fea_x: [1700, 1650, 1600]
  expect:
    X:
    - [4.323434057439325, 1.6895965639426445, 2.1126242926954477]
    - [2.828318686370402, 2.176531210023848, 0.52280522197098]
    - [8.223660744869537, 4.789015924385041, 2.5390412421381194]
    classes: [0, 1, 1]
    classlabels: [a, b]
    groupcodes: null
    fea_x: [1.0, 2.0, 3.0]
    obsnames: null
    L:
    - [0.1819991890584735, 0.8146577305209608, -0.550644238401253]
    - [-0.513515319376385, 0.5563112232229014, 0.6533145028866333]
    - [0.838557280063698, 0.16386154221987867, 0.5195874161616075]
- name: rubber-infinite-peak
  call: irootlab.blocks
  args:
    blocks:
    - block: pre_bc_rubber
      settings: {flag_trim: 0}
    use:
      X:
      - [3, 1, .inf, 2, 5, 4]
      classes: [0]
      classlabels: [a, b]
      fea_x: [6, 5, 4, 3, 2, 1]
  expect:
    X:
    - [0.0, 0.0, .inf, 0.0, 2.0, 0.0]
    classes: [0]
    classlabels: [a, b]
    groupcodes: null
    fea_x: [6.0, 5.0, 4.0, 3.0, 2.0, 1.0]
    obsnames: null
- name: rubber-two-infinite-peaks
  call: irootlab.blocks
  args:
    blocks:
    - block: pre_bc_rubber
      settings: {flag_trim: 0}
    use:
      X:
      - [3, .inf, .inf, 0, 5, 4]
      classes: [0]
      classlabels: [a, b]
      fea_x: [6, 5, 4, 3, 2, 1]
  expect:
    X:
    - [0.0, .inf, .inf, 0.0, 3.0, 0.0]
    classes: [0]
    classlabels: [a, b]
    groupcodes: null
    fea_x: [6.0, 5.0, 4.0, 3.0, 2.0, 1.0]
    obsnames: null
