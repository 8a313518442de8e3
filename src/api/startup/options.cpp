#include "api/startup/options.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <span>
#include <utility>

#include "api/startup/flag_table.h"
#include "api/startup/hotspot_flags.h"
#include "api/startup/log_options.h"
#include "base/text.h"
#include "os/paths.h"
#include "runtime/classes/options.h"

namespace dewar {
namespace {

// What to tell the user; empty for success.
using Error = std::string;
// Empty if the option is not of the kind that a function handles.
using Outcome = std::optional<Error>;

constexpr u64 kMaxThreadStackSize = kGiB;

void warn(const std::string& message) { std::fprintf(stderr, "Dewar warning: %s\n", message.c_str()); }

// The rest of `text`, if it starts with `prefix`.
std::optional<std::string> after(std::string_view prefix, std::string_view text) {
  return text.starts_with(prefix) ? std::optional<std::string>(text.substr(prefix.size())) : std::nullopt;
}

// Either side of the first '='.
std::pair<std::string, std::string> split_assignment(std::string_view text) {
  const size_t equals = std::min(text.find('='), text.size());
  return {std::string(text.substr(0, equals)), std::string(text.substr(std::min(equals + 1, text.size())))};
}

// An option that the class library acts on, told through a property.
struct LibraryOption {
  const char* prefix;
  const char* property;  // With a final dot, the option may be repeated, and each use is numbered.
};

constexpr LibraryOption kLibraryOptions[] = {
    {"--add-modules=", "jdk.module.addmods."},
    {"--add-reads=", "jdk.module.addreads."},
    {"--add-exports=", "jdk.module.addexports."},
    {"--add-opens=", "jdk.module.addopens."},
    {"--patch-module=", "jdk.module.patch."},
    {"--enable-native-access=", "jdk.module.enable.native.access."},
    {"--illegal-native-access=", "jdk.module.illegal.native.access"},
    {"--limit-modules=", "jdk.module.limitmods"},
    {"--module-path=", "jdk.module.path"},
    {"--upgrade-module-path=", "jdk.module.upgrade.path"},
    {"--sun-misc-unsafe-memory-access=", "sun.misc.unsafe.memory.access"},
};

Outcome apply_property(std::string_view option) {
  const auto definition = after("-D", option);
  if (!definition) return std::nullopt;
  const auto [name, value] = split_assignment(*definition);
  const bool names_a_folder = !value.empty() && value != R"("")";
  if ((name == "java.ext.dirs" || name == "java.endorsed.dirs") && names_a_folder)
    return std::string(option) + " is not supported. Use the class path or --upgrade-module-path instead.";
  const auto reserves_name = [&](const LibraryOption& reserved) {
    return name.starts_with("jdk.module.") && name.starts_with(reserved.property);
  };
  if (std::ranges::any_of(kLibraryOptions, reserves_name)) {
    warn("Ignoring system property " + name + ", whose name is reserved for internal use");
  } else {
    options().properties[name] = value;
  }
  return Error();
}

Error check_library_option(std::string_view prefix, const std::string& value) {
  if (prefix == "--patch-module=") {
    if (!value.contains('=')) return "Missing '=' after module name in --patch-module=" + value;
    const auto [module, path] = split_assignment(value);
    add_module_patch(module, path);
  }
  if (prefix == "--sun-misc-unsafe-memory-access=" && value != "allow" && value != "warn" && value != "debug" &&
      value != "deny")
    return "Value specified to --sun-misc-unsafe-memory-access not recognized: '" + value + "'";
  return {};
}

Outcome apply_library_option(std::string_view option) {
  for (const auto [prefix, property] : kLibraryOptions) {
    const auto value = after(prefix, option);
    if (!value) continue;
    std::string name = property;
    if (name.ends_with('.')) {
      size_t number = 0;
      while (options().properties.contains(name + std::to_string(number))) ++number;
      name += std::to_string(number);
    }
    options().properties[name] = *value;
    return check_library_option(prefix, *value);
  }
  return std::nullopt;
}

Outcome apply_flag(std::string_view option) {
  const auto text = after("-XX:", option);
  if (!text) return std::nullopt;
  const bool has_sign = text->starts_with('+') || text->starts_with('-');
  const std::string setting = text->substr(has_sign ? 1 : 0);
  const auto [name, value] = split_assignment(setting);
  const Flag* flag = find_flag(name);
  if (flag == nullptr) {
    // Programs can see this one, in which Integers are the same object.
    if (name == "AutoBoxCacheMax") options().properties["java.lang.Integer.IntegerCache.high"] = value;
    if (is_hotspot_feature_flag(name)) {
      if (!text->starts_with('-')) warn("Ignoring " + std::string(option) + ", which is not supported");
      return Error();
    }
    const bool is_ignored = is_hotspot_tuning_flag(name) || flags::IgnoreUnrecognizedVMOptions;
    return is_ignored ? Error() : "Unrecognized VM option '" + setting + "'";
  }
  if (flag->is_boolean() && !has_sign) return "Missing +/- setting for VM option '" + setting + "'";
  if (!flag->is_boolean() && has_sign) return "Unexpected +/- setting in VM option '" + setting + "'";
  const bool is_well_formed = has_sign != setting.contains('=');
  if (is_well_formed && flag->set(has_sign ? (text->starts_with('+') ? "true" : "false") : value)) return Error();
  return "Improperly specified VM option '" + setting + "'";
}

Outcome apply_size(std::string_view option) {
  struct SizeOption {
    const char* prefix;
    const char* meaning;
    u64 minimum;
    u64 maximum;
    void (*set)(u64 bytes);
  };
  static constexpr SizeOption kSizeOptions[] = {
      {"-Xmx", "maximum heap", 1, UINT64_MAX, [](u64 bytes) { flags::MaxHeapSize = bytes; }},
      {"-Xms", "initial heap", 0, UINT64_MAX, [](u64 bytes) { flags::InitialHeapSize = bytes; }},
      {"-Xmn", "initial young generation", 1, UINT64_MAX, [](u64 bytes) { flags::NewSize = bytes; }},
      {"-Xss", "thread stack", 0, kMaxThreadStackSize,
       [](u64 bytes) { flags::ThreadStackSize = static_cast<i64>(align_up(bytes, kKiB) / kKiB); }},
  };
  for (const SizeOption& kind : kSizeOptions) {
    const auto text = after(kind.prefix, option);
    if (!text) continue;
    const std::optional<u64> size = parse_size(*text);
    if (!size || *size < kind.minimum || *size > kind.maximum)
      return "Invalid " + std::string(kind.meaning) + " size: " + std::string(option);
    kind.set(*size);
    return Error();
  }
  return std::nullopt;
}

Outcome apply_assertions(std::string_view option) {
  const std::string_view name = option.substr(0, option.find(':'));
  const bool enables = option.starts_with("-e");
  if (name == "-ea" || name == "-enableassertions" || name == "-da" || name == "-disableassertions") {
    add_assertion_option(option.substr(std::min(name.size() + 1, option.size())), enables);
  } else if (option == "-esa" || option == "-enablesystemassertions" || option == "-dsa" ||
             option == "-disablesystemassertions") {
    set_system_assertions(enables);
  } else {
    return std::nullopt;
  }
  return Error();
}

Outcome apply_boot_path(std::string_view option) {
  const auto path = after("-Xbootclasspath/a:", option);
  if (!path) return std::nullopt;
  std::string& whole = options().boot_append_path;
  if (!whole.empty()) whole += os::kPathSeparator;
  whole += *path;
  return Error();
}

Outcome apply_finalization(std::string_view option) {
  const auto value = after("--finalization=", option);
  if (!value) return std::nullopt;
  is_finalization_enabled = *value == "enabled";
  if (is_finalization_enabled || *value == "disabled") return Error();
  return "Invalid finalization value '" + *value + "', must be 'disabled' or 'enabled'.";
}

Outcome apply_shorthand(std::string_view option) {
  struct Shorthand {
    const char* option;
    bool* flag;
    bool value;
  };
  static constexpr Shorthand kShorthands[] = {
      {"-Xint", &flags::UseCompiler, false},
      {"-Xint", &flags::CompileEagerly, false},
      {"-Xmixed", &flags::UseCompiler, true},
      {"-Xmixed", &flags::CompileEagerly, false},
      {"-Xcomp", &flags::UseCompiler, true},
      {"-Xcomp", &flags::CompileEagerly, true},
      {"-Xbatch", &flags::BackgroundCompilation, false},
      {"-Xrs", &flags::ReduceSignalUsage, true},
      {"-Xverify", &flags::BytecodeVerificationLocal, true},
      {"-Xverify:all", &flags::BytecodeVerificationLocal, true},
      {"-Xverify:remote", &flags::BytecodeVerificationLocal, false},
      {"-Xverify:remote", &flags::BytecodeVerificationRemote, true},
      {"-Xverify:none", &flags::BytecodeVerificationLocal, false},
      {"-Xverify:none", &flags::BytecodeVerificationRemote, false},
      {"--enable-preview", &flags::EnablePreview, true},
      {"-verbose", &flags::PrintClassLoading, true},
      {"-verbose:class", &flags::PrintClassLoading, true},

      {"-verbose:gc", &flags::PrintGC, true},

  };
  Outcome outcome;
  for (const Shorthand& shorthand : kShorthands) {
    if (option != shorthand.option) continue;
    *shorthand.flag = shorthand.value;
    outcome = Error();
  }
  return outcome;
}

// HotSpot's options for things that Dewar lacks.
Outcome apply_foreign_option(std::string_view option) {
  const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
    const auto matches = [&](std::string_view name) {
      return name.ends_with(':') ? option.starts_with(name) : option == name;
    };
    return std::ranges::any_of(names, matches);
  };
  if (is_one_of({"-javaagent:", "-agentlib:", "-agentpath:", "-Xrunjdwp:", "-Xshare:dump"}))
    return "Dewar does not implement " + std::string(option) + " yet";
  if (is_one_of({"-Xshare:auto", "-Xshare:off", "-Xshare:on", "-Xnoclassgc", "-Xdebug"})) return Error();
  if (is_one_of({"-Xcheck:jni", "-verbose:jni", "-verbose:module", "--illegal-access"})) {
    warn("Ignoring " + std::string(option) + ", which is not supported");
    return Error();
  }
  return std::nullopt;
}

Error apply_option(std::string_view option, bool ignores_unknown) {
  for (const auto handler :
       {apply_property, apply_flag, apply_library_option, apply_shorthand, apply_size, apply_assertions,
        apply_boot_path, apply_finalization, apply_log_option, apply_foreign_option}) {
    if (Outcome outcome = handler(option)) return *outcome;
  }
  // The invocation API's ignoreUnrecognized covers only the prefixes that are kept for a particular VM.
  const bool is_nonstandard = option.starts_with("-X") || option.starts_with('_');
  if (is_nonstandard && (ignores_unknown || flags::IgnoreUnrecognizedVMOptions)) return {};
  return "Unrecognized option: " + std::string(option);
}

Error add_from_environment(const char* variable, std::vector<std::string>& all) {
  const char* text = std::getenv(variable);
  if (text == nullptr || *text == '\0') return {};
  std::fprintf(stderr, "Picked up %s: %s\n", variable, text);
  return split_options(text, all) ? Error() : "Unmatched quote in " + std::string(variable);
}

// Puts the words of each -XX:VMOptionsFile in its place.
Error expand_options_files(std::vector<std::string>& all) {
  constexpr std::string_view kPrefix = "-XX:VMOptionsFile=";
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  for (size_t index = all.size(); index-- > 0;) {
    const auto path = after(kPrefix, all[index]);
    if (!path) continue;
    std::error_code error;
    std::ifstream file(*path, std::ios::binary);
    if (!file || std::filesystem::is_directory(*path, error)) return "Could not open options file '" + *path + "'";
    const std::string text(std::istreambuf_iterator(file), {});
    std::vector<std::string> words;
    if (text.contains('\0')) return "The options file '" + *path + "' is not plain text; save it as UTF-8";
    if (!split_options(after(kByteOrderMark, text).value_or(text), words)) return "Unmatched quote in " + *path;
    if (std::ranges::any_of(words, [&](const std::string& word) { return word.starts_with(kPrefix); }))
      return "A VM options file may not refer to a VM options file: " + *path;
    all.insert(all.erase(all.begin() + static_cast<std::ptrdiff_t>(index)), words.begin(), words.end());
  }
  return {};
}

bool take_hook(const JavaVMOption& option) {
  const auto take = [&](std::string_view name, auto& hook) {
    if (name == option.optionString) hook = reinterpret_cast<std::remove_reference_t<decltype(hook)>>(option.extraInfo);
    return name == option.optionString;
  };
  return take("vfprintf", options().vfprintf_hook) || take("exit", options().exit_hook) ||
         take("abort", options().abort_hook);
}

bool is_from_launcher(std::string_view option) {
  return option.starts_with("-Djava.class.path=") || option.starts_with("-Dsun.java.command=") ||
         option.starts_with("-Dsun.java.launcher");
}

Error check_ranges() {
  struct Range {
    const char* flag;
    double minimum;
    double maximum;
  };
  static constexpr Range kRanges[] = {
      {"ThreadStackSize", 0, kMaxThreadStackSize / double{kKiB}},
      {"MaxRAMPercentage", 0, 100},
      {"ReservedCodeCacheSize", 256 * kKiB, 2 * kGiB},
      {"MaxJavaStackTraceDepth", 0, INT32_MAX / 16.0},
  };
  for (const auto [name, minimum, maximum] : kRanges) {
    const std::string value = find_flag(name)->value_text();
    const double number = std::strtod(value.c_str(), nullptr);
    if (number < minimum || number > maximum)
      return format("%s=%s is outside the allowed range [ %.0f ... %.0f ]", name, value.c_str(), minimum, maximum);
  }
  return {};
}

}  // namespace

Options& options() {
  [[clang::no_destroy]] static Options instance;
  return instance;
}

bool split_options(std::string_view text, std::vector<std::string>& words) {
  char open_quote = '\0';
  bool in_word = false;
  for (const char character : text) {
    if (open_quote == '\0' && std::isspace(static_cast<u8>(character)) != 0) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (character == open_quote) {
      open_quote = '\0';
    } else if (open_quote == '\0' && (character == '"' || character == '\'')) {
      open_quote = character;
    } else {
      words.back() += character;
    }
  }
  return open_quote == '\0';
}

std::string parse_options(const JavaVMInitArgs& arguments) {
  std::vector<std::string> all;
  if (Error error = add_from_environment("JAVA_TOOL_OPTIONS", all); !error.empty()) return error;
  for (const JavaVMOption& option : std::span(arguments.options, arguments.nOptions))
    if (!take_hook(option)) all.emplace_back(option.optionString);
  if (Error error = add_from_environment("_JAVA_OPTIONS", all); !error.empty()) return error;

  if (Error error = expand_options_files(all); !error.empty()) return error;

  // This one covers the options before it too.
  flags::IgnoreUnrecognizedVMOptions = std::ranges::count(all, "-XX:+IgnoreUnrecognizedVMOptions") != 0;
  const i64 default_stack_size = flags::ThreadStackSize;
  for (const std::string& option : all) {
    if (Error error = apply_option(option, arguments.ignoreUnrecognized != JNI_FALSE); !error.empty()) return error;
    if (!is_from_launcher(option)) options().arguments.push_back(option);
  }
  if (flags::ThreadStackSize == 0) flags::ThreadStackSize = default_stack_size;
  note_given_flags();
  return check_ranges();
}

}  // namespace dewar
