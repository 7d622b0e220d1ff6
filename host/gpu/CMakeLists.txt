candy_module(gpu SOURCES absent.c)
