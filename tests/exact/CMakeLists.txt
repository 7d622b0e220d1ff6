if(TARGET candy_exact)
    pkg_check_modules(gmpxx REQUIRED IMPORTED_TARGET gmpxx)
    candy_test(exact SOURCES proof_test.cpp survival_test.cpp LINK PkgConfig::gmpxx)
endif()
