#include "api/startup/hotspot_flags.h"

#include <string>

namespace dewar {
namespace {

// Each name has a space on either side. One string needs no relocations when the VM is loaded.
constexpr std::string_view kTuningFlags =
    // Collectors and their sizing.
    " UseSerialGC UseParallelGC UseG1GC UseZGC UseShenandoahGC ZGenerational ParallelGCThreads ConcGCThreads"
    " MaxGCPauseMillis GCTimeRatio GCTimeLimit GCHeapFreeLimit UseGCOverheadLimit NewRatio MaxNewSize SurvivorRatio"
    " TargetSurvivorRatio MaxTenuringThreshold InitialTenuringThreshold MinHeapSize SoftMaxHeapSize MinHeapFreeRatio"
    " MaxHeapFreeRatio InitialRAMPercentage MinRAMPercentage AdaptiveSizePolicyWeight UseAdaptiveSizePolicy"
    " InitiatingHeapOccupancyPercent G1HeapRegionSize G1ReservePercent G1NewSizePercent G1MaxNewSizePercent"
    " G1HeapWastePercent G1MixedGCCountTarget G1MixedGCLiveThresholdPercent G1RSetUpdatingPauseTimePercent"
    " G1PeriodicGCInterval ParallelRefProcEnabled ExplicitGCInvokesConcurrent UseStringDeduplication UseTLAB ResizeTLAB"
    " TLABSize AlwaysPreTouch UseNUMA UseLargePages UseTransparentHugePages UseCondCardMark"
    " AlwaysActAsServerClassMachine NeverActAsServerClassMachine"
    // Object layout and metadata.
    " UseCompressedOops UseCompressedClassPointers UseCompactObjectHeaders CompressedClassSpaceSize MetaspaceSize"
    " MaxMetaspaceSize StringTableSize ClassUnloading"
    // Compilers.
    " TieredCompilation TieredStopAtLevel CICompilerCount InitialCodeCacheSize SegmentedCodeCache UseCodeCacheFlushing"
    " MaxInlineLevel MaxInlineSize FreqInlineSize InlineSmallCode DoEscapeAnalysis EliminateAllocations UseSuperWord"
    " OptimizeStringConcat UseCountedLoopSafepoints DontCompileHugeMethods TypeProfileLevel AutoBoxCacheMax"
    " OmitStackTraceInFastThrow DebugNonSafepoints PreserveFramePointer CompileCommand UseAVX"
    // Archives, counters and switches for other flags.
    " SharedArchiveFile AutoCreateSharedArchive AOTCache UsePerfData PerfDisableSharedMem DisableAttachMechanism"
    " EnableDynamicAgentLoading UnlockDiagnosticVMOptions UnlockExperimentalVMOptions PrintWarnings"
    " ShowCodeDetailsInExceptionMessages CreateCoredumpOnCrash HeapDumpPath MaxFDLimit ";

constexpr std::string_view kFeatureFlags =
    " HeapDumpOnOutOfMemoryError CrashOnOutOfMemoryError OnOutOfMemoryError OnError PrintGCDetails"
    " PrintCommandLineFlags NativeMemoryTracking FlightRecorder FlightRecorderOptions StartFlightRecording"
    " ArchiveClassesAtExit AOTCacheOutput MaxRAM ";

bool is_listed(std::string_view list, std::string_view name) {
  return !name.contains(' ') && list.contains(" " + std::string(name) + " ");
}

}  // namespace

bool is_hotspot_tuning_flag(std::string_view name) { return is_listed(kTuningFlags, name); }

bool is_hotspot_feature_flag(std::string_view name) { return is_listed(kFeatureFlags, name); }

}  // namespace dewar
