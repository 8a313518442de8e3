cmake_minimum_required(VERSION 3.25)
project(Dewar LANGUAGES C CXX)

set(DEWAR_JDK "" CACHE PATH "The JDK 25 whose class library and headers to use")
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -gline-tables-only")

add_compile_options(-Wall -Wextra -Werror -Wno-invalid-offsetof -Wno-missing-field-initializers
                    -fno-exceptions -fno-rtti -fno-strict-aliasing -fwrapv -ffp-contract=off -fno-math-errno)
add_link_options(-fuse-ld=lld-22)

# A platform is a folder under os/ and one under arch/; everything else is portable.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(vm OBJECT ${sources})
target_include_directories(vm PUBLIC src)
target_include_directories(vm SYSTEM PUBLIC ${DEWAR_JDK}/include ${DEWAR_JDK}/include/linux)
target_link_libraries(vm PUBLIC ffi_pic)

add_library(jvm SHARED)
target_link_libraries(jvm PRIVATE vm)
target_link_options(jvm PRIVATE -static-libstdc++ -static-libgcc LINKER:--no-undefined LINKER:--exclude-libs,ALL)
