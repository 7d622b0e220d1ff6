find_package(ZLIB REQUIRED)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)
candy_module(batch
    SOURCES checkpoint.c estimate.c identity.c job.c ledger.c lock.c records.c segment.c state.c
            study_file.c sweep.c sweep_run.c table.c yaml_load.c
    LINK ZLIB::ZLIB PkgConfig::jansson PkgConfig::yaml m)
