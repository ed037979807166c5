version: 1
source:
  system: ImbTreeEntropy
  version: '1.0.0'
  runtime: R 4.5.3
  platform: x86_64-conda-linux-gnu
  date: '2027-01-04'
  data: Generated; the smallest case of each kind of difference that live runs found.
cases:
- name: inter-zero-row-chosen
  call: ImbTreeEntropyInter
  note: R offers the zero row of x as the split x <= 0, which leaves fewer than min_obs rows.
  args:
    Y_name: y
    X_names: [x, f]
    data:
      columns:
      - name: x
        type: numeric
        values: [0.0, 1.0, 1.0, 1.0, 1.0, 1.0]
      - name: f
        type: factor
        levels: [p, q, r]
        values: [p, p, q, q, r, r]
      - name: y
        type: factor
        levels: [a, b]
        values: [a, a, a, b, b, b]
    min_obs: 2
    depth: 1
    overfit: none
    choices: [2]
    amb_class: a
    amb_class_freq: [0.9]
  departure: inter-unsplittable
  original:
    nodes:
    - name: Root
      Number: 1
      Count: 6
      Class: a
      Probability: [0.5, 0.5]
    - name: x <= 0
      Number: 2
      Count: 1
      Class: a
      Probability: [1.0, 0.0]
    - name: x >  0
      Number: 3
      Count: 5
      Class: b
      Probability: [0.4, 0.6]
    text:
    - '   levelName Decision Number Count Class  Probability Leaf'
    - '1 Root                     1     6     a (0.50, 0.50)     '
    - '2  ¦--x <= 0        1      2     1     a (1.00, 0.00)    *'
    - '3  °--x >  0        1      3     5     b (0.40, 0.60)    *'
    files:
      tree0.txt:
      - '  levelName Decision Number Count Class  Probability Leaf'
      - '1      Root               1     6     a (0.50, 0.50)   NA'
      tree1.txt:
      - '      levelName Decision Number Count Class  Probability Leaf'
      - '1 Root                        1     6     a (0.50, 0.50)     '
      - '2  ¦--f = (p)      *NOW*      2     2     a (1.00, 0.00)    *'
      - '3  °--f = (q,r)    *NOW*      3     4     b (0.25, 0.75)    *'
      tree2.txt:
      - '   levelName Decision Number Count Class  Probability Leaf'
      - '1 Root                     1     6     a (0.50, 0.50)     '
      - '2  ¦--x <= 0    *NOW*      2     1     a (1.00, 0.00)    *'
      - '3  °--x >  0    *NOW*      3     5     b (0.40, 0.60)    *'
  expect:
    nodes:
    - name: Root
      Number: 1
      Count: 6
      Class: a
      Probability: [0.5, 0.5]
    - name: f = (p)
      Number: 2
      Count: 2
      Class: a
      Probability: [1.0, 0.0]
    - name: f = (q,r)
      Number: 3
      Count: 4
      Class: b
      Probability: [0.25, 0.75]
    text:
    - '      levelName Decision Number Count Class  Probability Leaf'
    - '1 Root                        1     6     a (0.50, 0.50)     '
    - '2  ¦--f = (p)                 2     2     a (1.00, 0.00)    *'
    - '3  °--f = (q,r)               3     4     b (0.25, 0.75)    *'
    files:
      tree0.txt:
      - '  levelName Decision Number Count Class  Probability Leaf'
      - '1      Root               1     6     a (0.50, 0.50)   NA'
      tree1.txt:
      - '      levelName Decision Number Count Class  Probability Leaf'
      - '1 Root                        1     6     a (0.50, 0.50)     '
      - '2  ¦--f = (p)      *NOW*      2     2     a (1.00, 0.00)    *'
      - '3  °--f = (q,r)    *NOW*      3     4     b (0.25, 0.75)    *'
  expect_from: the original without the column x
- name: inter-zero-row-empty-side
  call: ImbTreeEntropyInter
  args:
    Y_name: y
    X_names: [x, f]
    data:
      columns:
      - name: x
        type: numeric
        values: [1.0, 1.0, 1.0, 1.0, 1.0, 1.0]
      - name: f
        type: factor
        levels: [p, q, r]
        values: [p, p, q, q, r, r]
      - name: y
        type: factor
        levels: [a, b]
        values: [a, a, a, b, b, b]
    min_obs: 2
    depth: 1
    overfit: none
    choices: [1]
    amb_class: a
    amb_class_freq: [0.9]
  departure: inter-unsplittable
  original: {raises: subscript out of bounds}
  expect:
    nodes:
    - name: Root
      Number: 1
      Count: 6
      Class: a
      Probability: [0.5, 0.5]
    - name: f = (p)
      Number: 2
      Count: 2
      Class: a
      Probability: [1.0, 0.0]
    - name: f = (q,r)
      Number: 3
      Count: 4
      Class: b
      Probability: [0.25, 0.75]
    text:
    - '      levelName Decision Number Count Class  Probability Leaf'
    - '1 Root                        1     6     a (0.50, 0.50)     '
    - '2  ¦--f = (p)                 2     2     a (1.00, 0.00)    *'
    - '3  °--f = (q,r)               3     4     b (0.25, 0.75)    *'
    files:
      tree0.txt:
      - '  levelName Decision Number Count Class  Probability Leaf'
      - '1      Root               1     6     a (0.50, 0.50)   NA'
      tree1.txt:
      - '      levelName Decision Number Count Class  Probability Leaf'
      - '1 Root                        1     6     a (0.50, 0.50)     '
      - '2  ¦--f = (p)      *NOW*      2     2     a (1.00, 0.00)    *'
      - '3  °--f = (q,r)    *NOW*      3     4     b (0.25, 0.75)    *'
  expect_from: the original without the column x
- name: inter-one-level-keeps-zeros
  call: ImbTreeEntropyInter
  note: Beside a factor with one level, R offers splits of value 0.
  args:
    Y_name: y
    X_names: [x, f]
    data:
      columns:
      - name: x
        type: numeric
        values: [1.0, 2.0, 3.0, 4.0]
      - name: f
        type: factor
        levels: [p]
        values: [p, p, p, p]
      - name: y
        type: factor
        levels: [a, b]
        values: [a, a, a, b]
    min_obs: 1
    overfit: none
    var_lev: false
    choices: [1, 1]
    amb_class: a
    amb_class_freq: [0.9]
  departure: inter-unsplittable
  original:
    nodes:
    - name: Root
      Number: 1
      Count: 4
      Class: a
      Probability: [0.75, 0.25]
    - name: x <= 3
      Number: 2
      Count: 3
      Class: a
      Probability: [1.0, 0.0]
    - name: x >  3
      Number: 3
      Count: 1
      Class: b
      Probability: [0.0, 1.0]
    text:
    - '   levelName Decision Number Count Class  Probability Leaf'
    - '1 Root                     1     4     a (0.75, 0.25)     '
    - '2  ¦--x <= 3        1      2     3     a (1.00, 0.00)    *'
    - '3  °--x >  3        1      3     1     b (0.00, 1.00)    *'
    files:
      tree0.txt:
      - '   levelName Decision Number Count Class  Probability Leaf'
      - '1 Root                     1     4     a (0.75, 0.25)   NA'
      - '2  ¦--x <= 3        1      2     3     a (1.00, 0.00)   NA'
      - '3  °--x >  3        1      3    NA               (NA)   NA'
      tree1.txt:
      - '       levelName Decision Number Count Class  Probability Leaf'
      - '1 Root                         1     4     a (0.75, 0.25)     '
      - '2  ¦--x <= 3            1      2     3     a (1.00, 0.00)     '
      - '3  ¦   ¦--x <= 1    *NOW*      4     1     a (1.00, 0.00)    *'
      - '4  ¦   °--x >  1    *NOW*      5     2     a (1.00, 0.00)    *'
      - '5  °--x >  3            1      3    NA               (NA)     '
      tree2.txt:
      - '       levelName Decision Number Count Class  Probability Leaf'
      - '1 Root                         1     4     a (0.75, 0.25)     '
      - '2  ¦--x <= 3            1      2     3     a (1.00, 0.00)     '
      - '3  ¦   ¦--x <= 2    *NOW*      4     2     a (1.00, 0.00)    *'
      - '4  ¦   °--x >  2    *NOW*      5     1     a (1.00, 0.00)    *'
      - '5  °--x >  3            1      3    NA               (NA)     '
  expect:
    nodes:
    - name: Root
      Number: 1
      Count: 4
      Class: a
      Probability: [0.75, 0.25]
    - name: x <= 3
      Number: 2
      Count: 3
      Class: a
      Probability: [1.0, 0.0]
    - name: x >  3
      Number: 3
      Count: 1
      Class: b
      Probability: [0.0, 1.0]
    text:
    - '   levelName Decision Number Count Class  Probability Leaf'
    - '1 Root                     1     4     a (0.75, 0.25)     '
    - '2  ¦--x <= 3        1      2     3     a (1.00, 0.00)    *'
    - '3  °--x >  3        1      3     1     b (0.00, 1.00)    *'
    files:
      tree0.txt:
      - '  levelName Decision Number Count Class  Probability Leaf'
      - '1      Root               1     4     a (0.75, 0.25)   NA'
      tree1.txt:
      - '   levelName Decision Number Count Class  Probability Leaf'
      - '1 Root                     1     4     a (0.75, 0.25)     '
      - '2  ¦--x <= 3    *NOW*      2     3     a (1.00, 0.00)    *'
      - '3  °--x >  3    *NOW*      3     1     b (0.00, 1.00)    *'
      tree2.txt:
      - '   levelName Decision Number Count Class  Probability Leaf'
      - '1 Root                     1     4     a (0.75, 0.25)     '
      - '2  ¦--x <= 2    *NOW*      2     2     a (1.00, 0.00)    *'
      - '3  °--x >  2    *NOW*      3     2     a (0.50, 0.50)    *'
  expect_from: the original without the column f
- name: inter-one-level-offered
  call: ImbTreeEntropyInter
  args:
    Y_name: y
    X_names: [f]
    data:
      columns:
      - name: f
        type: factor
        levels: [p, q]
        values: [p, p]
      - name: y
        type: factor
        levels: [a, b]
        values: [a, b]
    amb_class: a
    amb_class_freq: [0.9]
  departure: inter-unsplittable
  original: {raises: undefined columns selected}
  expect:
    nodes:
    - name: Root
      Number: 1
      Count: 2
      Class: a
      Probability: [0.5, 0.5]
  expect_from: ImbTreeEntropy on the same data
- name: inter-nan-offered
  call: ImbTreeEntropyInter
  args:
    Y_name: y
    X_names: [x]
    data:
      columns:
      - name: x
        type: numeric
        values: [1.0, 2.0, 3.0]
      - name: y
        type: factor
        levels: [a, b]
        values: [a, a, b]
    min_obs: 1
    type: Sharma-Mittal
    entropy_par: [2, 1]
  departure: inter-unsplittable
  original: {raises: missing value where TRUE/FALSE needed}
  expect:
    nodes:
    - name: Root
      Number: 1
      Count: 3
      Class: a
      Probability: [0.6666666666666666, 0.3333333333333333]
  expect_from: ImbTreeEntropy on the same data
- name: inter-cp-one-class
  call: ImbTreeEntropyInter
  args:
    Y_name: y
    X_names: [x]
    data:
      columns:
      - name: x
        type: numeric
        values: [1.0, 2.0, 3.0]
      - name: y
        type: factor
        levels: [a, b]
        values: [a, a, a]
    min_obs: 1
    cp: 0.1
  departure: inter-unsplittable
  original: {raises: missing value where TRUE/FALSE needed}
  expect:
    nodes:
    - name: Root
      Number: 1
      Count: 3
      Class: a
      Probability: [1.0, 0.0]
  expect_from: ImbTreeEntropy on the same data
- name: inter-preview-top-split
  call: ImbTreeEntropyInter
  quirk: inter-preview
  note: A preview's top split is not tested against cp again. Only rounding can tell.
  args:
    Y_name: y
    X_names: [x]
    data:
      columns:
      - name: x
        type: numeric
        values: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
      - name: y
        type: factor
        levels: [a, b]
        values: [a, b, b, a, a, b, a, a, b, a, a, a, a]
    cost:
      rows: [a, b]
      columns: [a, b]
      values:
      - [0.0, 0.1]
      - [0.3, 0.0]
    cp: 1.0e-20
    min_obs: 2
    depth: 1
    overfit: none
    choices: [1, 1, 1, 1, 1, 1, 1, 1, 1]
  expect:
    nodes:
    - name: Root
      Number: 1
      Count: 13
      Class: b
      Probability: [0.42857142857142855, 0.5714285714285714]
    - name: x <= 8
      Number: 2
      Count: 9
      Class: b
      Probability: [0.29411764705882354, 0.7058823529411765]
    - name: x >  8
      Number: 3
      Count: 4
      Class: a
      Probability: [1.0, 0.0]
    text:
    - '   levelName Decision Number Count Class  Probability Leaf'
    - '1 Root                     1    13     b (0.43, 0.57)     '
    - '2  ¦--x <= 8               2     9     b (0.29, 0.71)    *'
    - '3  °--x >  8               3     4     a (1.00, 0.00)    *'
    files:
      tree0.txt:
      - '   levelName Decision Number Count Class  Probability Leaf'
      - '1 Root                     1    13     b (0.43, 0.57)   NA'
      - '2  ¦--x <= 8               2     9     b (0.29, 0.71)   NA'
      - '3  °--x >  8               3    NA               (NA)   NA'
      tree1.txt:
      - '       levelName Decision Number Count Class  Probability Leaf'
      - '1 Root                         1    13     b (0.43, 0.57)     '
      - '2  ¦--x <= 8                   2     9     b (0.29, 0.71)     '
      - '3  ¦   ¦--x <= 1    *NOW*      4     2     b (0.25, 0.75)    *'
      - '4  ¦   °--x >  1    *NOW*      5     7     b (0.31, 0.69)    *'
      - '5  °--x >  8                   3    NA               (NA)     '
- name: inter-nan-values
  call: ImbTreeEntropyInter
  note: With cp above 0, candidates whose value is NaN stay on offer, in the order listed.
  args:
    Y_name: y
    X_names: [x]
    data:
      columns:
      - name: x
        type: numeric
        values: [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]
      - name: y
        type: factor
        levels: [a, b]
        values: [a, a, a, b, b, b]
    min_obs: 1
    depth: 1
    cp: 0.1
    type: Sharma-Mittal
    entropy_par: [2, 1]
    var_lev: false
    choices: [2]
  expect:
    nodes:
    - name: Root
      Number: 1
      Count: 6
      Class: a
      Probability: [0.5, 0.5]
    - name: x <= 2
      Number: 2
      Count: 2
      Class: a
      Probability: [1.0, 0.0]
    - name: x >  2
      Number: 3
      Count: 4
      Class: b
      Probability: [0.25, 0.75]
    text:
    - '   levelName Decision Number Count Class  Probability Leaf'
    - '1 Root                     1     6     a (0.50, 0.50)     '
    - '2  ¦--x <= 2        1      2     2     a (1.00, 0.00)    *'
    - '3  °--x >  2        1      3     4     b (0.25, 0.75)    *'
    files:
      tree0.txt:
      - '   levelName Decision Number Count Class  Probability Leaf'
      - '1 Root                     1     6     a (0.50, 0.50)     '
      - '2  ¦--x <= 2        1      2     2     a (1.00, 0.00)    *'
      - '3  °--x >  2        1      3     4     b (0.25, 0.75)     '
      tree1.txt:
      - '       levelName Decision Number Count Class  Probability Leaf'
      - '1 Root                         1     6     a (0.50, 0.50)     '
      - '2  ¦--x <= 2            1      2     2     a (1.00, 0.00)    *'
      - '3  °--x >  2            1      3     4     b (0.25, 0.75)     '
      - '4      ¦--x <= 3    *NOW*      6     1     a (1.00, 0.00)    *'
      - '5      °--x >  3    *NOW*      7     3     b (0.00, 1.00)    *'
      tree2.txt:
      - '   levelName Decision Number Count Class  Probability Leaf'
      - '1 Root                     1     6     a (0.50, 0.50)     '
      - '2  ¦--x <= 2    *NOW*      2     2     a (1.00, 0.00)    *'
      - '3  °--x >  2    *NOW*      3     4     b (0.25, 0.75)    *'
