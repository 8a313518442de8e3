# libFuzzer targets, built from only the sources that read untrusted bytes. `./dev fuzz` runs them.
add_compile_options(-O1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=fuzzer,address,undefined)
set(src ${CMAKE_SOURCE_DIR}/src)
include_directories(${src})

file(GLOB parser_sources CONFIGURE_DEPENDS ${src}/classfile/*.cpp)
list(REMOVE_ITEM parser_sources ${src}/classfile/symbol.cpp)
add_library(fuzzed_parser OBJECT ${parser_sources} ${src}/base/check.cpp ${src}/base/text.cpp)

add_executable(fuzz_parser parser.cpp)
target_link_libraries(fuzz_parser PRIVATE fuzzed_parser)

file(GLOB verifier_sources CONFIGURE_DEPENDS ${src}/verifier/*.cpp)
add_executable(fuzz_verifier verifier.cpp ${verifier_sources})
target_link_libraries(fuzz_verifier PRIVATE fuzzed_parser)
