candy_module(report SOURCES avalanches.c jackknife.c series.c LINK m)
