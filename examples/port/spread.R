# The original: the standard deviation as a share of the mean.
spread <- function(x, na.rm = FALSE) sd(x, na.rm = na.rm) / mean(x, na.rm = na.rm)
