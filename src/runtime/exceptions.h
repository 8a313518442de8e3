// Throwing from C++: `return raise(thread, exception::NullPointer);`.
#pragma once

#include "object/class.h"
#include "runtime/root.h"

namespace dewar {

// A throwable class of the boot loader, loaded when first thrown.
struct ExceptionType {
  const char* name;
};

namespace exception {
constexpr ExceptionType AbstractMethod{"java/lang/AbstractMethodError"};
constexpr ExceptionType Arithmetic{"java/lang/ArithmeticException"};
constexpr ExceptionType ArrayIndexOutOfBounds{"java/lang/ArrayIndexOutOfBoundsException"};
constexpr ExceptionType ArrayStore{"java/lang/ArrayStoreException"};
constexpr ExceptionType BootstrapMethod{"java/lang/BootstrapMethodError"};
constexpr ExceptionType ClassCast{"java/lang/ClassCastException"};
constexpr ExceptionType ClassCircularity{"java/lang/ClassCircularityError"};
constexpr ExceptionType ClassFormat{"java/lang/ClassFormatError"};
constexpr ExceptionType ClassNotFound{"java/lang/ClassNotFoundException"};
constexpr ExceptionType CloneNotSupported{"java/lang/CloneNotSupportedException"};
constexpr ExceptionType ExceptionInInitializer{"java/lang/ExceptionInInitializerError"};
constexpr ExceptionType IllegalAccess{"java/lang/IllegalAccessError"};
constexpr ExceptionType IllegalArgument{"java/lang/IllegalArgumentException"};
constexpr ExceptionType IllegalMonitorState{"java/lang/IllegalMonitorStateException"};
constexpr ExceptionType IllegalState{"java/lang/IllegalStateException"};
constexpr ExceptionType IllegalThreadState{"java/lang/IllegalThreadStateException"};
constexpr ExceptionType IncompatibleClassChange{"java/lang/IncompatibleClassChangeError"};
constexpr ExceptionType IndexOutOfBounds{"java/lang/IndexOutOfBoundsException"};
constexpr ExceptionType Instantiation{"java/lang/InstantiationError"};
constexpr ExceptionType Internal{"java/lang/InternalError"};
constexpr ExceptionType Interrupted{"java/lang/InterruptedException"};
constexpr ExceptionType InvocationTarget{"java/lang/reflect/InvocationTargetException"};
constexpr ExceptionType Linkage{"java/lang/LinkageError"};
constexpr ExceptionType NegativeArraySize{"java/lang/NegativeArraySizeException"};
constexpr ExceptionType NoClassDefFound{"java/lang/NoClassDefFoundError"};
constexpr ExceptionType NoSuchField{"java/lang/NoSuchFieldError"};
constexpr ExceptionType NoSuchMethod{"java/lang/NoSuchMethodError"};
constexpr ExceptionType NullPointer{"java/lang/NullPointerException"};
constexpr ExceptionType OutOfMemory{"java/lang/OutOfMemoryError"};
constexpr ExceptionType ReflectiveInstantiation{"java/lang/InstantiationException"};
constexpr ExceptionType Security{"java/lang/SecurityException"};
constexpr ExceptionType StringIndexOutOfBounds{"java/lang/StringIndexOutOfBoundsException"};
constexpr ExceptionType UnsatisfiedLink{"java/lang/UnsatisfiedLinkError"};
constexpr ExceptionType UnsupportedClassVersion{"java/lang/UnsupportedClassVersionError"};
constexpr ExceptionType UnsupportedOperation{"java/lang/UnsupportedOperationException"};
constexpr ExceptionType Verify{"java/lang/VerifyError"};
}  // namespace exception

// These run the exception's constructor. If that fails, its exception is the one pending. Messages are modified UTF-8.
[[gnu::cold]] Thrown raise(Thread& thread, ExceptionType type);
[[gnu::cold, gnu::format(printf, 3, 4)]] Thrown raise(Thread& thread, ExceptionType type, const char* format, ...);
// `message` may be null.
[[gnu::cold]] Thrown raise_with_cause(Thread& thread, ExceptionType type, const char* message, Handle<> cause);

// Constructs and throws a throwable of any class, through its constructor of no argument or of a String.
[[gnu::cold]] Thrown raise_instance_of(Thread& thread, Class& type, const char* message);
// An InternalError that names a part of the VM that is not written.
[[gnu::cold]] Thrown raise_unimplemented(Thread& thread, const char* what);

// These run no Java code. With the message kHeapExhausted, the second takes its error from a pool and allocates
// nothing.
constexpr const char* kHeapExhausted = "Java heap space";
[[gnu::cold]] Thrown raise_stack_overflow(Thread& thread);
[[gnu::cold]] Thrown raise_out_of_memory(Thread& thread, const char* message);

// Initialises the classes of those two errors, and fills the pool.
Result<void> prepare_resource_errors(Thread& thread);
// Replaces the errors that were taken from the pool, if the heap has room again. Cheap when none was. May collect.
void refill_out_of_memory_pool(Thread& thread);

// With HotSpot's message, which names the modules and loaders.
[[gnu::cold]] Thrown raise_class_cast(Thread& thread, const Class& actual, const Class& wanted);

inline Thrown rethrow(Thread& thread, Ref<> throwable) {
  thread.pending_exception = throwable;
  return {};
}

inline Ref<> take_exception(Thread& thread) { return std::exchange(thread.pending_exception, nullptr); }

}  // namespace dewar
