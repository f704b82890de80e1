// Compiles one entry point of the SPIR-V on stdin, with the bindings of parameters.wgsl, and prints the
// driver's statistics and assembly. It is C because wgpu cannot open RADV's null device.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define CHECK(call) \
  if ((call) < 0) return fprintf(stderr, "error: %s failed\n", #call), 1
#define LOAD(name) PFN_##name name = (PFN_##name)vkGetDeviceProcAddr(device, #name)
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

enum { BINDINGS = 4, MOST_ENTRIES = 64, MOST_BYTES = 1 << 23 };

int main(int argc, char **argv) {
  if (argc != 2) return fprintf(stderr, "usage: pipeline_stats ENTRY_POINT <SPIR-V\n"), 1;
  static uint32_t code[MOST_BYTES / 4];
  size_t code_bytes = fread(code, 1, sizeof code, stdin);

  VkInstance instance;
  VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_2};
  VkInstanceCreateInfo instance_info = {TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application};
  CHECK(vkCreateInstance(&instance_info, NULL, &instance));
  VkPhysicalDevice gpu;
  uint32_t count = 1;
  CHECK(vkEnumeratePhysicalDevices(instance, &count, &gpu));
  if (count == 0) return fprintf(stderr, "error: RADV offers no null device\n"), 1;

  VkDevice device;
  float priority = 1;
  const char *extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics_feature = {
      TYPE(PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR), .pipelineExecutableInfo = VK_TRUE};
  VkPhysicalDeviceFeatures features = {.robustBufferAccess = VK_TRUE};
  VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1, .pQueuePriorities = &priority};
  VkDeviceCreateInfo device_info = {
      TYPE(DEVICE_CREATE_INFO),   .pNext = &statistics_feature,          .queueCreateInfoCount = 1,
      .pQueueCreateInfos = &queue, .enabledExtensionCount = 1,            .ppEnabledExtensionNames = &extension,
      .pEnabledFeatures = &features};
  CHECK(vkCreateDevice(gpu, &device_info, NULL, &device));

  VkDescriptorSetLayoutBinding bindings[BINDINGS];
  for (uint32_t i = 0; i < BINDINGS; i++) {
    VkDescriptorType type = i == 0 ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    bindings[i] = (VkDescriptorSetLayoutBinding){i, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
  }
  VkDescriptorSetLayout set;
  VkDescriptorSetLayoutCreateInfo set_info = {
      TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = BINDINGS, .pBindings = bindings};
  CHECK(vkCreateDescriptorSetLayout(device, &set_info, NULL, &set));

  VkComputePipelineCreateInfo pipeline_info = {
      TYPE(COMPUTE_PIPELINE_CREATE_INFO),
      .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR | VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR,
      .stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = argv[1]}};
  VkPipelineLayoutCreateInfo layout_info = {TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1, .pSetLayouts = &set};
  CHECK(vkCreatePipelineLayout(device, &layout_info, NULL, &pipeline_info.layout));
  VkShaderModuleCreateInfo module_info = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = code_bytes, .pCode = code};
  CHECK(vkCreateShaderModule(device, &module_info, NULL, &pipeline_info.stage.module));
  VkPipelineExecutableInfoKHR executable = {TYPE(PIPELINE_EXECUTABLE_INFO_KHR)};
  CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &pipeline_info, NULL, &executable.pipeline));

  LOAD(vkGetPipelineExecutableStatisticsKHR);
  static VkPipelineExecutableStatisticKHR statistics[MOST_ENTRIES];
  for (count = 0; count < MOST_ENTRIES; count++)
    statistics[count].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
  CHECK(vkGetPipelineExecutableStatisticsKHR(device, &executable, &count, statistics));
  for (uint32_t i = 0; i < count; i++)
    printf("statistic %s: %llu\n", statistics[i].name, (unsigned long long)statistics[i].value.u64);

  LOAD(vkGetPipelineExecutableInternalRepresentationsKHR);
  VkPipelineExecutableInternalRepresentationKHR texts[4];
  for (count = 0; count < 4; count++)
    texts[count] = (VkPipelineExecutableInternalRepresentationKHR){
        TYPE(PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR), .dataSize = MOST_BYTES, .pData = calloc(MOST_BYTES, 1)};
  CHECK(vkGetPipelineExecutableInternalRepresentationsKHR(device, &executable, &count, texts));
  for (uint32_t i = 0; i < count; i++)
    if (strcmp(texts[i].name, "Assembly") == 0) puts(texts[i].pData);
  return 0;
}
