# Prints the seconds that C5.0 reports for a fit. Arguments: file, kinds, "full" or "default".
library(C50)
arguments <- commandArgs(trailingOnly = TRUE)
kinds <- strsplit(arguments[2], "")[[1]]
data <- read.csv(arguments[1], header = FALSE, colClasses = ifelse(kinds == "c", "factor", "numeric"))
control <- C5.0Control()
if (arguments[3] == "full") {
  control <- C5.0Control(subset = FALSE, minCases = 1, CF = 1, noGlobalPruning = TRUE)
}
model <- C5.0(data[-length(kinds)], data[[length(kinds)]], control = control)
cat(sub("(?s).*Time: ([0-9.]+) secs.*", "\\1", model$output, perl = TRUE))
