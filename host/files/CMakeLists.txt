candy_module(files
             SOURCES fields.c
             LINK PkgConfig::jansson)
