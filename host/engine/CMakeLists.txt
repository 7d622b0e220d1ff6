candy_module(engine SOURCES crew.c lattice.c lattice_read.c ranges.c result.c run.c self_check.c
             LINK Threads::Threads)
