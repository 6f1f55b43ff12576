// Showing Direct3D 11 textures and fences to Vulkan. Only a real Windows driver can run this.
#pragma once

#include "host/xr/d3d11_device.h"
#include "host/xr/handover_receiver.h"

// For GpuOptions.
extern const char *const D3D11_SHARING_EXTENSIONS[];

// Fails if the two devices lack what any sharing needs.
bool d3d11_can_share(const D3d11Device *device, const Gpu *gpu, Error *error);

// The D3D11_RESOURCE_MISC flags of a texture that is to be shared on the route.
UINT d3d11_sharing_flags(Route route);

// The caller destroys what these make, even if they fail.
bool d3d11_share_texture(const Gpu *gpu, ID3D11Texture2D *texture, VkFormat format, Route route,
                         GpuImage *out_image, Error *error);
bool d3d11_create_shared_fence(const D3d11Device *device, const Gpu *gpu, ID3D11Fence **out_fence,
                               VkSemaphore *out_semaphore, Error *error);
