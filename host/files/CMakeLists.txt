find_package(ZLIB 1.2.9 REQUIRED GLOBAL)

candy_module(files
             SOURCES csv.c describe.c document.c fields.c merge.c report_json.c settings.c shard.c
                     stored.c study_json.c sums.c times.c verdict_json.c
                     lattice_cells.c lattice_file.c lattice_labels.c lattice_npy.c lattice_text.c
             LINK PkgConfig::jansson ZLIB::ZLIB m)
