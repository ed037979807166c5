# Runs R's random numbers, and caret's folds and scores, on a fixture's arguments, for
# `ported record`. A call NAME is the function ported_NAME.

as_vector <- function(given) {
  if (!is.list(given)) return(given)
  if (is.null(names(given))) return(character())
  values <- factor(given$values, given$levels)
  if (is.null(given$repeats)) values else rep(values, given$repeats)
}

# Seeds the stream for `draw`, and tells where that left it.
seeded <- function(draw) {
  function(..., seed, sample_kind = "Rejection", skip = 0) {
    on.exit(RNGkind(sample.kind = "default"))
    suppressWarnings(set.seed(seed, sample.kind = sample_kind))
    stats::runif(skip)
    c(suppressWarnings(draw(...)), list(`next` = stats::runif(1)))
  }
}

resampled <- function(name) {
  seeded(function(y, ...) {
    rows <- getExportedValue("caret", name)(as_vector(y), ...)
    if (is.list(rows)) return(list(names = I(names(rows)), index = unname(lapply(rows, I))))
    list(index = if (is.matrix(rows)) unname(rows) else I(unname(rows)))
  })
}

ported_runif <- seeded(function(...) list(values = I(stats::runif(...))))
ported_sample <- seeded(function(x, ...) list(values = I(sample(as_vector(x), ...))))
ported_createFolds <- resampled("createFolds")
ported_createMultiFolds <- resampled("createMultiFolds")
ported_createDataPartition <- resampled("createDataPartition")

ported_confusionMatrix <- function(data, reference, ...) {
  width <- options(width = 10000)
  on.exit(options(width))
  result <- suppressWarnings(caret::confusionMatrix(as_vector(data), as_vector(reference), ...))
  numbers <- function(values) lapply(values, function(x) replace(x, is.na(x), NaN))
  by_class <- if (is.matrix(result$byClass)) as.data.frame(result$byClass) else result$byClass
  list(levels = rownames(result$table), table = unname(unclass(result$table)),
       overall = numbers(result$overall), byClass = numbers(by_class),
       text = utils::capture.output(print(result)))
}
