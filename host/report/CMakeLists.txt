candy_module(report SOURCES avalanches.c escape.c jackknife.c series.c slopes.c verdict.c LINK m)
