candy_module(cpu SOURCES backend.c box.c box_pass.c field.c field_pool.c flock.c flock_setup.c
                         kernels.c strips.c team.c
             LINK Threads::Threads)

# kernels/ is compiled once for each set of vector instructions; kernels.c chooses at run time.
function(candy_cpu_variant name)
    candy_module(cpu_${name}
                 SOURCES kernels/draw.c kernels/flock_mark.c kernels/flock_step.c kernels/mark.c
                         kernels/radius.c kernels/recolour_run.c kernels/recolour_tiles.c
                         kernels/strips.c kernels/survey_tiles.c kernels/table.c)
    target_compile_definitions(candy_cpu_${name} PRIVATE CPU_VARIANT="${name}")
    target_compile_options(candy_cpu_${name} PRIVATE ${ARGN})
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
    candy_cpu_variant(portable -mno-avx2)
    # The generic tuning clears a register before each popcnt, which the loops here have no need of.
    candy_cpu_variant(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt -mno-avx512f -mtune=znver2)
    candy_cpu_variant(avx512 -mavx512f -mavx512vl -mavx512bw -mbmi -mbmi2 -mpopcnt)
else()
    candy_cpu_variant(portable)
endif()
