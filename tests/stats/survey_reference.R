# Writes survey_reference.json: Rscript tests/stats/survey_reference.R > tests/stats/survey_reference.json
# The data are arithmetic, not random, so that tests/stats/reference.py can build the same.
suppressMessages(library(survey))
i <- 1:600
u <- function(a) (i * i * a + i * 7) %% 1009 / 1009
segment <- 1 + (u(3) > 0.4) + (u(3) > 0.7) + (u(3) > 0.9)
d <- data.frame(
  segment = segment,
  weight = 1 + floor(40 * u(11)^3),
  region = floor(4 * u(17) + 0.12 * segment) %% 4,
  owner = as.numeric(u(23) < 0.3 + 0.05 * segment),
  rating = pmin(floor(4.4 * u(29) + 0.2 * segment), 4),
  spend = round(200 * u(31)^2 + 4 * segment, 1),
  rare = ifelse(u(37) < 0.05 & segment != 4, 2, as.numeric(u(41) < 0.5)),
  absent = as.numeric(u(43) < 0.06 & segment != 3)
)
d$region[i %% 13 == 0] <- NA
d$spend[i %% 11 == 0] <- NA
design <- svydesign(ids = ~1, weights = ~weight, data = d)
chi <- function(x, by, data = design) svychisq(reformulate(c(x, by)), data)$p.value
rank <- function(x, by) svyranktest(reformulate(by, x), design, test = "KruskalWallis")$p.value
against_rest <- function(test) sapply(1:4, function(s) test(update(design, one = as.numeric(segment == s))))
against_first <- function(test) sapply(2:4, function(s) {
  test(svydesign(ids = ~1, weights = ~weight, data = transform(d[d$segment %in% c(1, s), ], one = as.numeric(segment == s))))
})
design <- update(design, half = as.numeric(segment > 2))
values <- list(
  region = chi("region", "segment"), owner = chi("owner", "segment"),
  rare = chi("rare", "segment"), absent = chi("absent", "segment"),
  rating = rank("rating", "segment"), spend = rank("spend", "segment"), spend_halves = rank("spend", "half"),
  owner_against_rest = against_rest(function(x) chi("owner", "one", x)),
  absent_against_rest = against_rest(function(x) chi("absent", "one", x)),
  region_0_against_rest = against_rest(function(x) chi("first", "one", update(x, first = region == 0))),
  spend_against_rest = against_rest(function(x) svyttest(spend ~ one, x)$p.value),
  owner_against_first = against_first(function(x) chi("owner", "one", x)),
  spend_against_first = against_first(function(x) svyttest(spend ~ one, x)$p.value),
  owner_shares = coef(svyby(~owner, ~segment, design, svymean)),
  spend_means = coef(svyby(~spend, ~segment, design, svymean, na.rm = TRUE)),
  spend_medians = coef(svyby(~spend, ~segment, design, svyquantile, quantiles = 0.5, qrule = "school", na.rm = TRUE))
)
lines <- sapply(values, function(v) paste(sprintf("%.12g", v), collapse = ", "))
cat("{\n", paste0('  "', names(values), '": [', lines, "]", collapse = ",\n"), "\n}\n", sep = "")
