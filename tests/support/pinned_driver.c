// A library that only depends on the Vulkan driver and is never unloaded; GpuTests.cmake says why.
typedef int NothingToDeclare;
