# The impurity of a node with these class counts. An exponent of 1 gives Gini's.
power_gini <- function(counts, exponent = 0.5) {
  if (exponent <= 0 || exponent > 1) stop("exponent must be above 0 and at most 1")
  p <- counts / sum(counts)
  sum((p * (1 - p))^exponent)
}
