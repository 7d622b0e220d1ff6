candy_module(model SOURCES pattern.c weights.c)
