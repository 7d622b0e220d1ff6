candy_module(base SOURCES error.c input.c machine.c output.c text.c LINK m)
target_compile_definitions(candy_base PRIVATE CANDY_VERSION="${PROJECT_VERSION}")
