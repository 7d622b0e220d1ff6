candy_module(files
             SOURCES fields.c
                     lattice_cells.c lattice_file.c lattice_labels.c lattice_npy.c lattice_text.c
             LINK PkgConfig::jansson)
