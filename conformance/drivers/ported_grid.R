# Runs the grid search of ImbTreeEntropy's app outside the app, for `ported record`.
# Where the package was installed without its app, PORTED_IMBTREE names the folder of its source.

scope <- new.env(parent = environment(ported_capture)$package_scope())
scope$isolate <- identity
scope$withProgress <- function(expr, ...) expr
scope$incProgress <- function(...) NULL
scope$createFolds <- caret::createFolds
scope$confusionMatrix <- caret::confusionMatrix

if (!exists("CrossValid", scope)) {
  app <- file.path(Sys.getenv("PORTED_IMBTREE"), "R", "Shiny.R")
  if (!file.exists(app)) {
    stop("ImbTreeEntropy lacks its app here, and PORTED_IMBTREE is not the folder of its source")
  }
  source(app, scope)
}

ported_CrossValid <- function(...) {
  search <- `environment<-`(get("CrossValid", scope), scope)
  utils::capture.output(tables <- suppressWarnings(search(...)))
  lapply(tables, function(table) {
    table$Kappa[is.na(table$Kappa)] <- NaN
    table
  })
}
