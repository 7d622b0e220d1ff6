candy_module(analysis SOURCES background.c curve.c fit.c precision.c resample.c split.c stage.c
                              threshold.c threshold_locate.c threshold_point.c
             LINK m Threads::Threads)
