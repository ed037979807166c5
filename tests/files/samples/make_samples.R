# Writes the R samples into the current folder.
plants <- data.frame(
  height = c(1.5, 2.25, 0.1, 4, 1e-7, 6.125),
  leaves = c(3L, 5L, 8L, 2L, 9L, 4L),
  kind = factor(c("oak", "None", "oak", "\u00e9rable", "None", "\u00e9rable"))
)
write.csv(plants, "write_csv.csv")
write.csv(plants, "write_csv_plain.csv", row.names = FALSE)
write.csv2(plants, "write_csv2.csv")
write.table(plants, "write_table.txt")
write.table(plants, "write_table_comma.txt", dec = ",")
write.table(plants, "write_table_tab.txt", sep = "\t", quote = FALSE)
saveRDS(plants, "plants.rds")
saveRDS(plants, "plants_ascii.rds", ascii = TRUE)
saveRDS(plants, "plants_version2.rds", version = 2, compress = "bzip2")
save(plants, file = "plants.RData", compress = "xz")

rich <- data.frame(
  size = factor(c("small", "large", NA), c("small", "medium", "large"), ordered = TRUE),
  region = c("NA", NA, "EU"),
  wide = c(TRUE, FALSE, TRUE),
  seen = c(TRUE, NA, FALSE),
  count = c(1L, NA, 3L),
  ratio = c(1 / 3, NA, pi),
  day = as.Date(c("1970-01-02", NA, "1970-02-01")),
  row.names = c("first", "second", "third")
)
write.csv(rich, "rich.csv")
rich$spectrum <- I(matrix(1:6 / 2, 3, dimnames = list(NULL, c("900", "910"))))
class(rich) <- c("tbl_df", "tbl", "data.frame")
saveRDS(rich, "rich.rds")

cost <- matrix(c(0, 1, 5, 0), 2, dimnames = list(c("1", "2"), c("1", "2")))
counts <- table(class = c("a", "a", "b"), value = c("x", "y", "y"))
odd <- plants[c(1, 3, 5), ]
split <- list(test = plants[1:2, ])
helper <- compiler::cmpfun(function(x) x + 1)
fit <- lm(height ~ leaves, plants)
save(helper, fit, odd, cost, counts, split, file = "workspace.RData")
write.csv(cost, "cost.csv")
