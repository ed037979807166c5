# Write a call, or a trained tree, to a file for the Python package ported. Needs only base R.
#
#   source("ported_capture.R")
#
# A call is run, and saved with its result. Check it with `ported verify FILE`:
#
#   ported_capture("fit.yaml", ImbTreeEntropy("Species", names(iris)[1:4], iris), newdata = iris)
#
# ImbTreeEntropyInter, Entropy, BestSplitLocal and BestSplitGlobal work alike.
# A trained tree is saved as it is. Open it with `ported.load(FILE)`:
#
#   ported_capture("tree.json", tree)

ported_capture <- local(envir = new.env(parent = parent.env(globalenv())), {
  PACKAGE <- "ImbTreeEntropy"
  CALLS <- c("Entropy", "BestSplitLocal", "BestSplitGlobal", "ImbTreeEntropy", "ImbTreeEntropyInter")

  # ---- Writing. The text is JSON, but for YAML's .nan and .inf. ----

  quoted <- function(texts) {
    vapply(enc2utf8(texts), USE.NAMES = FALSE, FUN.VALUE = "", function(text) {
      codes <- utf8ToInt(iconv(text, "UTF-8", "UTF-8", sub = "?"))
      characters <- intToUtf8(codes, multiple = TRUE)
      escaped <- codes < 32 | codes %in% c(34, 92) | (codes > 126 & codes < 65536)
      characters[escaped] <- sprintf("\\u%04x", codes[escaped])
      paste0('"', paste(characters, collapse = ""), '"')
    })
  }

  scalars <- function(values) {
    if (is.double(values)) {
      # Seventeen digits identify a double. A whole one keeps its point, and -0.0 its sign.
      texts <- sub("^(-?[0-9]+)$", "\\1.0", sprintf("%.17g", unclass(values)))
      texts <- sub("Inf", ".inf", sub("NaN", ".nan", texts))
      return(replace(texts, texts == "NA", "null"))
    }
    texts <- rep("null", length(values))
    known <- as.character(values[!is.na(values)])
    is_text <- !is.numeric(values) && !is.logical(values)
    distinct <- unique(known)
    written <- if (is_text) quoted(distinct) else tolower(distinct)
    replace(texts, !is.na(values), written[match(known, distinct)])
  }

  bracketed <- function(texts, open = "[", close = "]") {
    paste0(open, paste(texts, collapse = ", "), close)
  }

  # A named list is a map. A vector of one is a scalar, unless it is wrapped in I().
  encode <- function(value) {
    if (is.null(value)) return("null")
    if (is.array(value) && length(dim(value)) > 1) return(encode(slices(value)))
    if (!is.list(value)) {
      texts <- scalars(value)
      return(if (length(value) == 1 && !inherits(value, "AsIs")) texts else bracketed(texts))
    }
    if (is.data.frame(value)) value <- by_column(value)
    texts <- vapply(value, encode, "")
    if (is.null(names(value))) return(bracketed(texts))
    bracketed(sprintf("%s: %s", quoted(names(value)), texts), "{", "}")
  }

  # What lies along an array's first axis.
  slices <- function(values) {
    rows <- matrix(values, nrow(values))
    lapply(seq_len(nrow(rows)), function(i) I(array(rows[i, ], dim(values)[-1])))
  }

  by_column <- function(frame) lapply(frame, I)

  save_document <- function(file, document) {
    writeBin(charToRaw(paste0(encode(document), "\n")), file)
    invisible(file)
  }

  column_entry <- function(name, values) {
    type <- if (is.ordered(values)) "ordered" else if (is.factor(values)) "factor" else
      switch(typeof(values), double = "numeric", typeof(values))
    c(list(name = name, type = type), if (is.factor(values)) list(levels = I(levels(values))),
      list(values = I(if (is.factor(values)) as.character(values) else values)))
  }

  written_argument <- function(name, value) {
    if (name == "cost" && !is.null(value)) {
      list(rows = I(as.character(rownames(value))), columns = I(as.character(colnames(value))),
           values = as.matrix(value))
    } else if (is.data.frame(value)) {
      list(columns = unname(Map(column_entry, names(value), value)))
    } else if (name %in% c("weights", "indexes", "amb_class_freq") && !is.null(value)) {
      I(as.vector(value))
    } else {
      value
    }
  }

  # ---- Running the original ----

  unusable <- function(...) stop(errorCondition(paste0(...), class = "ported_unusable"))

  # An error in the original is its answer. A function that is absent is not.
  attempt <- function(entry) {
    tryCatch(entry, error = function(failure) {
      cause <- conditionMessage(failure)
      absent <- grepl("could not find function|there is no package called", cause)
      if (absent || inherits(failure, "ported_unusable")) list(unusable = cause) else list(raises = cause)
    })
  }

  # The package pastes labels into R code and evaluates it. This lets only its own forms through.
  guarded_parse <- function(text) {
    is_inert <- function(code) {
      !is.call(code) || (is.name(code[[1]]) && as.character(code[[1]]) %in% c("c", "$", "-", "+") &&
                           all(vapply(as.list(code)[-1], is_inert, NA)))
    }
    parsed <- parse(text = text)
    if (!all(vapply(parsed, is_inert, NA))) unusable("the original would run a label as R code")
    parsed
  }

  # The package's functions, unchanged, in a scope where we supply `parse` and `readline`.
  package_scope <- local({
    scope <- NULL
    function() {
      if (is.null(scope)) {
        home <- asNamespace(PACKAGE)
        scope <<- list2env(list(parse = guarded_parse), parent = home)
        # Base R's equivalent, for a package that was installed without BBmisc.
        if (!exists("getMaxIndexOfRows", home)) scope$getMaxIndexOfRows <- max.col
        for (name in ls(home)) {
          if (is.function(home[[name]])) scope[[name]] <- `environment<-`(home[[name]], scope)
        }
      }
      scope
    }
  })

  # Returns `expect`, and under `args` whatever the run adds to the arguments.
  observe <- function(name, args) {
    original <- package_scope()
    args$n_cores <- NULL  # It changes no result, and would start that many processes.
    if (name == "Entropy") return(list(expect = list(value = do.call(original$Entropy, args))))
    if (startsWith(name, "BestSplit")) return(list(expect = observe_split(original, name, args)))
    observe_tree(original, name, args)
  }

  observe_split <- function(original, name, args) {
    defaults <- as.list(formals(original$ImbTreeEntropy))
    args <- c(args, list(indexes = seq_len(nrow(args$data))), defaults)
    if (name == "BestSplitLocal") {
      args[c("variable", "target")] <- list(args$data[[args$variable]], args$data[[args$target]])
    }
    best <- as.data.frame(do.call(original[[name]], args[names(formals(original[[name]]))]))
    rows <- lapply(seq_len(nrow(best)), function(i) {
      row <- lapply(best[i, ], function(cell) {
        number <- suppressWarnings(as.numeric(cell))  # Beside a factor, numbers come as text.
        if (is.character(cell) && is.na(number)) cell else number
      })
      modifyList(row, lapply(row[c("n_left", "n_right")], as.integer))
    })
    c(if (name == "BestSplitGlobal") list(attribute = rownames(best)), list(rows = rows))
  }

  # Answers the prompts from `choices`; with none, asks the user. `given` keeps the answers.
  prompter <- function(choices) {
    given <- integer()
    function(prompt) {
      offers <- seq_len(as.integer(sub(".* ([0-9]+): *$", "\\1", prompt)))
      if (is.null(choices) && interactive()) {
        repeat if ((choice <- readline(prompt)) %in% offers) break
      } else {
        choice <- choices[length(given) + 1]
        if (!isTRUE(choice %in% offers)) stop("choices ran out, or holds an answer out of range")
      }
      given <<- c(given, as.integer(choice))
      choice
    }
  }

  observe_tree <- function(original, name, args) {
    settings <- args[!names(args) %in% c("newdata", "choices", "cost_bound")]
    is_interactive <- name == "ImbTreeEntropyInter"
    width <- options(width = 10000)
    on.exit(options(width))
    if (is_interactive) {
      original$readline <- prompter(args$choices)
      if (is.null(args$tree_path)) dir.create(settings$tree_path <- tempfile())
    }
    asks <- is_interactive && is.null(args$choices) && interactive()
    if (asks) message("The offers are written to ", settings$tree_path)
    printed <- capture.output(tree <- do.call(original[[name]], settings), split = asks)
    # It refuses bad input by printing why.
    if (is.null(tree)) stop(paste(grep("^[^*]", printed, value = TRUE), collapse = " "))

    added <- if (asks) list(choices = I(environment(original$readline)$given))
    expect <- list(nodes = node_list(tree))
    if (!is.null(args$newdata)) expect$predict <- original$PredictTree(tree, args$newdata)
    optional <- function(value) tryCatch(value, error = function(failure) NULL)
    show <- if (is_interactive) original$PrintTreeInter else original$PrintTree
    expect$fitted <- optional(I(as.character(original$PredictTree(tree, args$data)$Class)))
    expect$rules <- optional(original$ExtractRules(tree))
    if (tree$totalCount <= 1000) expect$text <- optional(I(capture.output(show(tree))))
    if (is_interactive) {
      files <- list.files(settings$tree_path, full.names = TRUE)
      expect$files <- setNames(lapply(files, function(file) I(readLines(file))), basename(files))
    }
    list(args = added, expect = expect)
  }

  node_list <- function(tree, more = function(node) NULL) {
    unname(lapply(data.tree::Traverse(tree), function(node) {
      number <- if (node$Number < 2^31) as.integer(node$Number) else node$Number
      c(list(name = node$name, Number = number, Count = node$Count, Class = node$Class,
             Probability = I(as.vector(node$Probability))), more(node))
    }))
  }

  provenance <- function(package) {
    version <- tryCatch(as.character(packageVersion(package)), error = function(failure) "unknown")
    list(system = package, version = version, runtime = paste("R", getRversion()),
         platform = R.version$platform, date = format(Sys.Date()))
  }

  # ---- The two things that can be captured ----

  trained_tree <- function(tree) {
    if (!inherits(tree, "Node") || is.null(attr(tree, "Y_levels"))) {
      stop("give a trained tree, or a call to one of ", paste(CALLS, collapse = ", "), call. = FALSE)
    }
    features <- attr(tree, "Required_features")
    columns <- lapply(names(features), function(name) {
      levels <- features[[name]]
      list(name = name, levels = if (!is.null(levels)) I(replace(levels, is.na(levels), "<NA>")))
    })
    rule <- function(node) {
      list(Decision = paste(node$Decision, collapse = ""),
           feature = if (!node$isLeaf) node$children[[1]]$feature)
    }
    kept <- c(type = "Learning_type", class_th = "Thresholds_type", overfit = "Overfitting")
    list(format = "ported captured tree", version = 1L, kind = PACKAGE,
         source = provenance(PACKAGE), settings = lapply(kept, attr, x = tree),
         classes = I(attr(tree, "Y_levels")), columns = columns, nodes = node_list(tree, rule))
  }

  recorded_call <- function(name, call, caller, extra) {
    matched <- match.call(package_scope()[[name]], call, envir = caller)
    args <- c(lapply(as.list(matched)[-1], eval, caller), Filter(Negate(is.null), extra))
    args$tree_path <- NULL
    if (name == "BestSplitLocal") {
      args$data <- data.frame(variable = args$variable, target = args$target)
      args[c("variable", "target")] <- list("variable", "target")
    } else if (startsWith(name, PACKAGE)) {
      # Columns that play no part stay out of the file. One with holes makes the original refuse.
      used <- c(args$X_names, args$Y_name)
      args$data <- args$data[names(args$data) %in% used | vapply(args$data, anyNA, NA)]
      if (!is.null(args$newdata)) args$newdata <- args$newdata[names(args$newdata) %in% used]
    }
    entry <- attempt(observe(name, args))
    if (!is.null(entry$unusable)) stop(entry$unusable, call. = FALSE)
    args[names(entry$args)] <- entry$args
    entry$args <- NULL
    case <- c(list(name = name, call = name, args = Map(written_argument, names(args), args)), entry)
    list(version = 1L, source = provenance(PACKAGE), cases = list(case))
  }

  function(file, what, newdata = NULL, choices = NULL) {
    call <- substitute(what)
    name <- if (is.call(call)) sub(".*:", "", deparse(call[[1]])[1]) else ""
    extra <- list(newdata = newdata, choices = choices)
    document <- if (name %in% CALLS) recorded_call(name, call, parent.frame(), extra) else trained_tree(what)
    save_document(file, document)
  }
})
