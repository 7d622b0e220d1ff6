candy_module(json SOURCES values.c LINK PkgConfig::jansson m)
