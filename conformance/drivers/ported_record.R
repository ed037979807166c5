# Record the calls that a script makes to any function, for the Python package ported.
# Needs only base R, and ported_capture.R in the same folder.
#
#   source("ported_record.R")
#   smooth <- ported_record(smooth, "smooth.yaml", limit = 100)
#
# `smooth` then works as before, and adds each call to the file until that holds `limit` calls.
# Check a port with `ported compare MODULE:FUNCTION --cases smooth.yaml`.

if (!exists("ported_capture")) local({
  sourced <- unlist(lapply(sys.frames(), function(frame) frame[["ofile"]]))
  beside <- file.path(c(dirname(as.character(rev(sourced))), "."), "ported_capture.R")
  source(c(Filter(file.exists, beside), "ported_capture.R")[1])
})

# Its scope skips the workspace, where a script may have a `labels` or a `paste` of its own.
ported_record <- local(envir = list2env(list(tools = environment(ported_capture)),
                                        parent = parent.env(globalenv())), {
  # ---- Values as version 2 fixtures write them ----

  tagged <- function(type, content, ...) {
    c(setNames(list(content), paste0("$", type)), Filter(Negate(is.null), list(...)))
  }

  labels <- function(texts) if (length(texts)) I(replace(texts, is.na(texts), "<NA>"))

  fields <- function(items, place, is_argument = FALSE) {
    places <- paste0(place, if (nzchar(place)) "$", names(items))
    written <- lapply(seq_along(items), function(i) typed(items[[i]], places[i], is_argument))
    setNames(written, as.character(names(items)))
  }

  is_struct <- function(value) {
    keys <- names(value)
    is.list(value) && !is.data.frame(value) && !inherits(value, "POSIXlt") && is.null(dim(value)) &&
      !is.null(keys) && !anyNA(keys) && all(nzchar(keys)) && !anyDuplicated(keys)
  }

  typed <- function(value, place, is_argument = FALSE, is_column = FALSE) {
    if (is.null(value)) return(NULL)
    if (inherits(value, "POSIXlt")) value <- as.POSIXct(value)
    if (isS4(value) || !(is.atomic(value) || is.list(value)) || inherits(value, "integer64")) {
      tools$unusable(place, " is an R ", class(value)[1], ", which cannot cross")
    }
    if (is.data.frame(value)) return(typed_table(value, place, is_argument))
    if (is_struct(value)) {
      written <- fields(unclass(value), place, is_argument)
      # These would be taken for a tag, a reference or a table.
      is_unclear <- any(grepl("^(\\$|(dataset|file|columns)$)", names(value)))
      return(if (is_unclear) tagged("struct", written) else written)
    }
    shape <- if (length(dim(value)) > 1) dim(value)
    names <- if (is.null(shape)) labels(names(value)) else if (any(lengths(dimnames(value)) > 0)) {
      unname(lapply(dimnames(value), labels))
    }
    if (is.list(value)) {
      items <- if (is.null(shape)) unclass(value) else aperm(value)
      written <- lapply(seq_along(items), function(i) {
        typed(items[[i]], sprintf("%s[[%d]]", place, i), is_argument)
      })
      return(tagged("list", written, shape = shape, names = names))
    }
    is_scalar <- length(value) == 1 && is.null(c(shape, names)) && !is_column
    shaped <- function(entries) {
      if (is_scalar) entries else if (is.null(shape) || !length(entries)) I(entries) else array(entries, shape)
    }
    type <- type_of(value)
    entries <- entries_of(value, type)
    # A port counts with an int, and in an argument that stands for a double.
    if (is_argument && is_scalar && type == "double" && isTRUE(entries %% 1 == 0 && 1 / entries != -Inf) &&
        abs(entries) < 2^31) {
      return(as.integer(entries))
    }
    is_evident <- type %in% c("double", "logical", "text") || (type == "int32" && !is_argument && !anyNA(value))
    if (is_evident && is.null(names) && !all(is.na(entries) & !is.nan(entries))) return(shaped(entries))
    tagged(type, shaped(entries), shape = if (!length(value)) shape, names = names,
           imaginary = if (is.complex(value)) shaped(replace(Im(as.vector(value)), is.na(Im(value)), NaN)),
           levels = if (is.factor(value)) I(as.character(labels(levels(value)))))
  }

  type_of <- function(value) {
    by_class <- c(ordered = "ordered", factor = "factor", Date = "date", POSIXct = "time")
    by_storage <- c(integer = "int32", character = "text", raw = "uint8")
    types <- c(by_class[class(value)], by_storage[typeof(value)], typeof(value))
    unname(types[!is.na(types)][1])
  }

  entries_of <- function(value, type) {
    bare <- as.vector(unclass(value))
    switch(type,
      factor = , ordered = as.character(labels(levels(value)))[bare],
      date = format(.Date(bare), "%Y-%m-%d"),
      time = format(.POSIXct(bare + 5e-7, "UTC"), "%Y-%m-%dT%H:%M:%OS6"),  # It rounds down.
      complex = Re(bare),
      uint8 = as.integer(bare),
      bare)
  }

  typed_table <- function(frame, place, is_argument) {
    if (anyDuplicated(names(frame))) tools$unusable(place, " has a column name twice")
    columns <- lapply(seq_along(frame), function(i) {
      column <- frame[[i]]
      where <- paste0(place, "$", names(frame)[i])
      if (NCOL(column) != 1 || is.data.frame(column)) {
        tools$unusable(where, " is a matrix inside a data frame, which cannot cross")
      }
      typed(unname(`dim<-`(column, NULL)), where, is_argument, is_column = TRUE)
    })
    rows <- attr(frame, "row.names")
    tagged("table", setNames(columns, as.character(names(frame))), rows = if (is.character(rows)) labels(rows))
  }

  # What a case expects. A named list gives several results, of which `keep` may choose some.
  results <- function(value, keep = NULL) {
    if (length(keep)) {
      absent <- setdiff(keep, names(value))
      if (length(absent)) {
        tools$unusable("the result has no ", absent[1], "; its names are: ", toString(names(value)))
      }
      return(fields(as.list(value)[keep], ""))
    }
    are_several <- is_struct(value) && length(value) && !any(grepl("^(\\$|(raises|crashes)$)", names(value)))
    fields(if (are_several) unclass(value) else list(value = value), "")
  }

  # ---- Recording ----

  # The arguments under the function's own names. Those that have none are known by position.
  arguments <- function(original, frame) {
    if (is.primitive(original)) original <- function(...) NULL
    # An argument that the function never used is first evaluated here, which must not move the seed.
    seed <- globalenv()$.Random.seed
    on.exit(if (!is.null(seed)) assign(".Random.seed", seed, globalenv()))
    markers <- as.list(evalq(substitute(list(...)), frame))[-1]
    markers[] <- seq_along(markers)
    matched <- as.list(match.call(original, as.call(c(quote(f), markers))))[-1]
    keys <- if (is.null(names(matched))) character(length(matched)) else names(matched)
    by_position <- seq_len(max(0, which(keys == "")))
    by_position <- by_position[keys[by_position] %in% c("", names(formals(original)))]
    keys[by_position] <- seq_along(by_position)
    dots <- lapply(sprintf("..%d", as.integer(matched)), as.name)
    is_given <- !vapply(dots, function(dot) eval(call("missing", dot), frame), NA)
    if (!all(is_given[by_position])) tools$unusable("an argument is missing before one without a name")
    fields(setNames(lapply(dots[is_given], eval, frame), keys[is_given]), "", is_argument = TRUE)
  }

  counts <- new.env()  # For each file, the calls that it holds.

  append_line <- function(file, line) {
    stream <- file(file, "ab")
    on.exit(close(stream))
    writeBin(charToRaw(paste0(line, "\n")), stream)
  }

  # Returns the file's full path, since the script may change folder.
  begin <- function(file, name) {
    heading <- sprintf("# Calls of %s, from ported_record", name)
    if (!file.exists(file)) {
      source <- tools$encode(tools$provenance(name))
      append_line(file, paste0(heading, "\nversion: 2\nlanguage: r\nsource: ", source, "\ncases:"))
    }
    lines <- readLines(file, warn = FALSE)
    if (!identical(lines[1], heading)) stop(file, " is no recording of ", name, call. = FALSE)
    file <- normalizePath(file)
    counts[[file]] <- sum(startsWith(lines, "- "))
    file
  }

  function(original, file, limit = 100, outputs = NULL) {
    name <- sub("^function.*", "a function", deparse(substitute(original))[1])
    original <- match.fun(original)
    if (!is.null(attr(original, "ported_original"))) original <- attr(original, "ported_original")
    stopifnot(is.numeric(limit), length(limit) == 1, limit >= 1)
    file <- begin(file, name)
    force(outputs)
    reported <- NULL

    # Whatever goes wrong here, the script goes on.
    add <- function(frame, ending) {
      if (counts[[file]] >= limit) return()
      tryCatch({
        append_line(file, paste("-", tools$encode(c(list(args = arguments(original, frame)), ending))))
        counts[[file]] <- counts[[file]] + 1
      }, error = function(failure) {
        cause <- conditionMessage(failure)
        if (!cause %in% reported) message("ported_record: a call of ", name, " is left out: ", cause)
        reported <<- c(reported, cause)
      })
    }

    structure(ported_original = original, function(...) {
      # A function that looks into its caller's frame must find the script's variables there.
      frame <- (function(...) environment())(...)
      parent.env(frame) <- parent.frame()
      frame$.original <- original
      returned <- withCallingHandlers(withVisible(evalq(.original(...), frame)), error = function(failure) {
        suppressWarnings(add(frame, list(raises = conditionMessage(failure))))
      })
      add(frame, list(expect = results(returned$value, outputs)))
      if (returned$visible) returned$value else invisible(returned$value)
    })
  }
})
