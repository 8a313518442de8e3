// The conventions of file paths.
#pragma once

namespace dewar::os {

// Between the entries of a list of paths, such as a class path.
#ifdef _WIN32
constexpr char kPathSeparator = ';';
#else
constexpr char kPathSeparator = ':';
#endif

}  // namespace dewar::os
