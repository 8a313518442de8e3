cmake_minimum_required(VERSION 3.25)
project(Dewar LANGUAGES CXX)

set(DEWAR_JDK "" CACHE PATH "The JDK 25 whose class library and headers to use")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "")

set(dialect -std=gnu++23 -fPIC -fvisibility=hidden -fvisibility-inlines-hidden -O2 -gline-tables-only
            -fno-exceptions -fno-rtti -fno-strict-aliasing -fwrapv -ffp-contract=off -fno-math-errno)
add_compile_options(${dialect} -ffunction-sections -fdata-sections
                    -Wall -Wextra -Werror -Wno-invalid-offsetof -Wno-missing-field-initializers)
add_link_options(-fuse-ld=lld-22 LINKER:--build-id)

# Precompiles system headers for a target. CMake's own command records the checkout's path in the result, which would
# keep ccache from sharing objects between checkouts; this gives the same bytes in all of them.
function(precompile target)
  set(output ${CMAKE_BINARY_DIR}/${target}.pch)
  list(TRANSFORM ARGN PREPEND "--include=" OUTPUT_VARIABLE includes)
  add_custom_command(OUTPUT ${output} DEPFILE ${output}.d WORKING_DIRECTORY /
                     COMMAND ${CMAKE_CXX_COMPILER} ${dialect} ${includes} -fpch-instantiate-templates
                             -Xclang -fno-pch-timestamp -MD -MF ${output}.d -x c++-header /usr/include/stdint.h -o ${output})
  get_target_property(target_sources ${target} SOURCES)
  set_source_files_properties(${target_sources} PROPERTIES OBJECT_DEPENDS ${output})
  target_compile_options(${target} PRIVATE "SHELL:-include-pch ${target}.pch")
endfunction()
set(standard_headers algorithm array atomic bit condition_variable cstring functional memory mutex optional span string
                     unordered_map unordered_set vector)

# A platform is a folder under os/ and one under arch/; everything else is portable.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(vm OBJECT ${sources})
target_include_directories(vm PUBLIC src src/arch/${CMAKE_SYSTEM_PROCESSOR})
target_include_directories(vm SYSTEM PUBLIC ${DEWAR_JDK}/include ${DEWAR_JDK}/include/linux)
target_compile_definitions(vm PUBLIC XBYAK_NO_EXCEPTION)
precompile(vm ${standard_headers})

# The C++ runtime is linked in, and relocations are packed, because loading is a visible part of a short run.
set(exports ${CMAKE_SOURCE_DIR}/src/api/exports.map)
add_library(jvm SHARED)
target_link_libraries(jvm PRIVATE vm)
target_link_options(jvm PRIVATE -static-libstdc++ -static-libgcc LINKER:--no-undefined LINKER:--gc-sections
                    LINKER:--version-script=${exports} LINKER:-z,pack-relative-relocs LINKER:--error-limit=0)
set_target_properties(jvm PROPERTIES LINK_DEPENDS ${exports} LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/jdk/lib/server)

file(GLOB unit_test_sources CONFIGURE_DEPENDS tests/unit/*.cpp)
add_executable(unit_tests EXCLUDE_FROM_ALL ${unit_test_sources})
target_link_libraries(unit_tests PRIVATE vm gtest_main gtest)
precompile(unit_tests ${standard_headers} gtest/gtest.h)

add_subdirectory(tests/fuzz EXCLUDE_FROM_ALL)
