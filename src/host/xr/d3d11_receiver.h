// The hand-over's far side, in Direct3D 11. Its destinations are ID3D11Texture2D arrays.
#pragma once

#include "host/xr/d3d11_device.h"
#include "host/xr/handover_receiver.h"

typedef struct D3d11Receiver {
    Receiver receiver;
    const D3d11Device *device;
    const Gpu *gpu;

    PictureFormat format;
    ID3D11Texture2D *planes[MAX_PLANES];
    // Only on a shared route.
    ID3D11DeviceContext4 *fenced_context;
    ID3D11Fence *sent, *taken;
    // Each has colour, then depth.
    ID3D11Texture2D *trials[2], *readable_trials[2];
} D3d11Receiver;

D3d11Receiver d3d11_receiver(const D3d11Device *device, const Gpu *gpu);

// For the formats of a swapchain that a PictureFormat can have. Zero gives zero.
VkFormat d3d11_vulkan_format(int64_t dxgi_format);
