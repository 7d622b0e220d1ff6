candy_module(model SOURCES background.c check.c draw.c footprint.c layout.c pattern.c plan.c
                           snapshot.c start.c tally.c weights.c)
