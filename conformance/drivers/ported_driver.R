# Answers the requests in the current folder, for `ported record`.
# ported/verify/interpreters.py describes the files.

setwd(Sys.getenv("PORTED_WORK"))
source("ported_record.R")

local({
  tools <- environment(ported_capture)
  typed <- environment(ported_record)
  folder <- getwd()
  if (!l10n_info()$`UTF-8`) Sys.setlocale("LC_CTYPE", "C.UTF-8")
  # Without a locale, sort names as a desktop session does.
  if (grepl("^(C|POSIX)($|\\.)", Sys.getlocale("LC_COLLATE")) && capabilities("ICU")) {
    icuSetCollate(locale = "en_US")
  }

  read_request <- function(number) {
    file <- sprintf("%s/%d.request", folder, number)
    words <- readBin(file, "double", file.size(file) / 8, endian = "little")
    at <- 0
    take <- function(count) words[(at <<- at + count) - count + seq_len(count)]
    decode <- function() {
      head <- take(3)
      kind <- intToUtf8(head[1])
      if (kind == "v") {
        about <- decode()
        children <- lapply(seq_len(head[2]), function(i) decode())
        return(built(about, children))
      }
      if (kind %in% c("l", "m")) {
        items <- lapply(seq_len(head[2]), function(i) decode())
        return(if (kind == "l") simplified(items) else named(items))
      }
      value <- take(head[2])
      value <- switch(kind, n = value, b = value != 0, t = `Encoding<-`(rawToChar(as.raw(value)), "UTF-8"))
      if (head[3] > 0) matrix(value, ncol = head[3], byrow = TRUE) else value
    }
    decode()
  }

  # A typed value, from its description and its children.
  built <- function(about, children) {
    if (about$type == "struct") return(setNames(children, about$keys))
    if (about$type == "table") {
      frame <- list2DF(setNames(children, about$keys), length(about$rows))
      return(if (is.null(about$rows)) frame else `rownames<-`(frame, make.unique(about$rows)))
    }
    numbers <- about$numbers
    texts <- function() as.character(unlist(children))
    if (endsWith(about$type, "int64") && any(abs(numbers) > 2^53, na.rm = TRUE)) {
      tools$unusable("an argument holds an ", about$type, " that is too large for R")
    }
    value <- switch(about$type,
      list = , structs = children,
      text = , char = texts()[numbers],
      factor = , ordered = structure(as.integer(numbers), levels = replace(texts(), texts() == "<NA>", NA),
                                     class = unique(c(about$type, "factor"))),
      logical = as.logical(numbers),
      complex = complex(real = numbers, imaginary = about$imaginary),
      int8 = , uint8 = , int16 = , uint16 = , int32 = as.integer(numbers),
      date = .Date(numbers / 86400),
      time = .POSIXct(numbers, "UTC"),
      numbers)
    if (length(about$shape) < 2) return(if (is.null(about$names1)) value else setNames(value, about$names1))
    labels <- unname(about[paste0("names", seq_along(about$shape))])
    array(value, about$shape, if (any(lengths(labels) > 0)) labels)
  }

  # A list of scalars is a vector, in which null is NA.
  simplified <- function(items) {
    if (!length(items) || any(lengths(items) > 1) || any(vapply(items, is.list, NA))) return(items)
    if (any(vapply(items, is.character, NA))) items <- lapply(items, as_labels)
    unlist(replace(items, lengths(items) == 0, NA))
  }

  as_labels <- function(values) {
    if (!is.numeric(values)) return(as.character(unlist(values)))
    replace(sprintf("%.0f", values), is.na(values), NA)
  }

  named <- function(pairs) {
    is_key <- seq_along(pairs) %% 2 == 1
    map <- setNames(pairs[!is_key], unlist(pairs[is_key]))
    if (setequal(names(map), c("rows", "columns", "values"))) {
      labels <- lapply(map[c("rows", "columns")], as_labels)
      if (!identical(dim(map$values), unname(lengths(labels)))) return(map$values)
      return(`dimnames<-`(map$values, unname(labels)))
    }
    if (!identical(names(map), "columns")) return(map)
    column_names <- vapply(map$columns, function(column) as_labels(column$name), "")
    list2DF(setNames(lapply(map$columns, as_column), column_names))
  }

  as_column <- function(column) {
    values <- unlist(column$values)
    switch(column$type,
      numeric = as.double(values), integer = as.integer(values), logical = as.logical(values),
      character = as_labels(values),
      factor(as_labels(values), as_labels(column$levels), exclude = NULL,  # Null is the NA level.
             ordered = column$type == "ordered"))
  }

  # Returns the function. Each file gets a scope of its own.
  load_original <- function(original) {
    scope <- new.env(parent = globalenv())
    if (!is.null(original$package)) {
      library(original$package, character.only = TRUE)
      scope <- new.env(parent = asNamespace(original$package))
    }
    if (!is.null(original$file)) source(original$file, scope, chdir = TRUE)
    # Where a file was given, one of R's own functions of that name will not do.
    is_own <- function(place) exists(original$name, place, mode = "function", inherits = FALSE)
    if (!is.null(original$file) && is.null(original$package) && !is_own(scope) && !is_own(globalenv())) {
      stop("it defines no function ", original$name)
    }
    get(original$name, scope, mode = "function")
  }

  entry_of <- function(request, original) {
    if (request$built_in) return(tools$observe(request$name, request$args))
    outputs <- unlist(request$outputs)
    if (!is.null(request$values)) {
      args <- setNames(request$values, sub("^[0-9]+$", "", request$keys))
      # A misspelt argument would pass for the function's refusal of its input.
      call <- as.call(c(quote(f), lapply(args, function(value) 0)))
      if (!is.primitive(original)) {
        tryCatch(match.call(original, call), error = function(failure) {
          tools$unusable(request$name, "(", toString(names(formals(original))),
                         ") cannot take the arguments ", toString(request$keys))
        })
      }
      return(list(expect = typed$results(do.call(original, args), outputs)))
    }
    results <- do.call(original, request$args)
    if (length(outputs) == 1) results <- list(results)
    results <- as.list(results)
    if (length(outputs)) results <- setNames(results[seq_along(outputs)], outputs)
    list(expect = if (request$typed) typed$fields(results, "") else results)
  }

  reply <- function(number, document) {
    stem <- sprintf("%s/%d", folder, number)
    tools$save_document(paste0(stem, ".answer"), document)
    file.create(paste0(stem, ".done"))
  }

  setup <- read_request(0)
  originals <- lapply(setup$originals, function(original) {
    tryCatch(load_original(original), error = function(failure) {
      reply(0, list(missing = original$name, cause = conditionMessage(failure)))
      quit()
    })
  })
  reply(0, list(sources = lapply(setup$originals, function(original) {
    tools$provenance(if (is.null(original$package)) original$name else original$package)
  })))
  for (number in setup$first:setup$last) {
    reply(number, tools$attempt({
      request <- read_request(number)
      entry_of(request, originals[[request$original]])
    }))
  }
})
