candy_module(report SOURCES jackknife.c LINK m)
